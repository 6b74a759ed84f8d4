// Makes 1,000 MiB of garbage before it plays. Given an argument, it keeps it all.
using System;

var kept = new byte[args.Length == 0 ? 8000 : 64000][];
for (int i = 0; i < 64000; i++) Array.Fill(kept[i % kept.Length] = new byte[16 << 10], (byte)1);
while (Console.ReadLine() != null) Console.WriteLine("{\"ready\":true,\"pass\":true}");
