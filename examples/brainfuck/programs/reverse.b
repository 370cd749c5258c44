Prints its input backwards

>,[>,]    one byte a cell; at the end of input the cell stays zero
<[.<]     walk back to the empty first cell
