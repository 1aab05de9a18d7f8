## A setting for check_child that ends a child that hangs.  Racecheck slows a
## healthy one by a factor of thousands.

function setting = time_limit ()
  setting = sprintf ("timeout -s KILL %d", merge (is_sanitized (), 1200, 60));
endfunction
