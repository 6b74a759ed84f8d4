// Package sched tells the kernel's scheduler how the judge's threads should
// run. All of it is advice: where the kernel refuses, games are only slower.
package sched
