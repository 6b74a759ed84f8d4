package sandbox

const whereLinuxIs = "run gavel in a Linux virtual machine"
