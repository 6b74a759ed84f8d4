package sandbox

const whereLinuxIs = "leave out --sandbox if you trust the bots, or run gavel in WSL 2 (wsl --install sets it up)"
