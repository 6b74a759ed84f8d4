package sandbox

const whereLinuxIs = "run gavel in WSL 2 (wsl --install sets it up), or play without the sandbox if you trust the bots"
