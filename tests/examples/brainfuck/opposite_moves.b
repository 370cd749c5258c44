Only runs of one instruction merge; this pair still leaves the tape
<>
