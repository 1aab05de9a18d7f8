## reach = moving_window (caller, window)
## How many elements a window takes before and after its centre.  WINDOW is its
## length, or those two counts.

function reach = moving_window (caller, window)

  if (! (any (numel (window) == [1, 2])
         && is_whole (window, isscalar (window))))
    invalid (caller, ["the window must be a positive whole number, or the " ...
                      "counts before and after, not %s"], describe (window));
  endif
  reach = double (gather (window(:)'));
  if (isscalar (reach))
    reach = floor ([reach, reach - 1] / 2);
  endif

endfunction
