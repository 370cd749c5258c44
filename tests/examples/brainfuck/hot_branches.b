Counts the odd numbers below 256 nine times over by flipping a flag
Cells: 0 rounds; 1 number; 2 flag; 3 else; 4 count
+++++++++[>-[
  >>+<[->-<]       if the flag is set then clear it
  >[-<+>>+<]       else set it and count
<<-]<-]
>>>>.
