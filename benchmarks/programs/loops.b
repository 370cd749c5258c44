Tight nested loops around a copy: 40 x 255 x 255 times 17 rounds of each inner loop
Cells: 0 to 2 counters; 3 value; 4 spare; 5 sum

+++++[>++++++++<-]>[<+>-]
>>+++++++++++++++++<<<
[>-[>-[
  >[>+>+<<-]     add the value to the sum and to the spare
  >[<+>-]        move the spare back
<<-]<-]<-]
>>>>>.
