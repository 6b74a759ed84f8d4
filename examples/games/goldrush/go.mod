module goldrush

go 1.24
