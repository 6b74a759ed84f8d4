package main

import "errors"

func evict(string) error { return errors.New("this row needs Linux") }
