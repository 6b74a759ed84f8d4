package cluster

import "syscall"

// What a read and a write get from a connection that the other side has dropped.
const errReset, errAborted = syscall.WSAECONNRESET, syscall.WSAECONNABORTED
