## A setting for check_child that ends a child that hangs.  Racecheck slows a
## healthy one by a factor of thousands.

function setting = time_limit ()
  seconds = merge (is_sanitized ("racecheck"), 1200, 60);
  setting = sprintf ("timeout -s KILL %d", seconds);
endfunction
