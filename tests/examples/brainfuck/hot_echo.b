Input and output from compiled code
,[.[-],]
