## A line for check_child that has the child sent Ctrl-C after SECONDS.
##
## The sender is not the child's own child: a SIGCHLD just behind the first
## SIGINT can deadlock Octave's signal thread, and the interrupt is then lost.

function line = ctrl_c_after (seconds)
  ## Without the outputs, system ignores SIGINT until it returns.
  sender = sprintf ("(sleep %g; kill -INT %%d) >/dev/null &", seconds);
  line = ["[~, ~] = system (sprintf ('" sender "', getpid ()));"];
endfunction
