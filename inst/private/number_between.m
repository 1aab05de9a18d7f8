## value = number_between (caller, name, value, least, most)
## Require that the argument NAME is one real number in a range, and give it as
## a double on the host.

function value = number_between (caller, name, value, least, most)

  if (! (isnumeric (value) && isscalar (value) && isreal (value)
         && value >= least && value <= most))
    invalid (caller, "%s must be a number from %g to %g, not %s", name, least,
             most, describe (value));
  endif
  value = full (double (gather (value)));

endfunction
