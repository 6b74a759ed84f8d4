package main

func (n *node) pause() { n.t.Skip("this test needs SIGSTOP") }

func (*node) resume() {}
