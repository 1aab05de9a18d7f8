## The benchmark's Octave worker: answers each line of JSON with another.

function serve ()
  addpath (genpath (fileparts (mfilename ("fullpath"))));
  rand ("state", 1);
  while (true)
    ## Unlike fgetl, input does not wait for the line after this one.
    request = jsondecode (input ("", "s"));
    try
      if (isfield (request, "prepare"))
        reply = prepare (request.prepare);
      else
        reply = measure (request.row, request.side, request.seconds);
      endif
    catch err
      reply = struct ("error", strtok (err.message, "\n"),
                      "fatal", strcmp (err.identifier, "gpu:device-failure"));
    end_try_catch
    puts ([jsonencode(reply), "\n"]);
    fflush (stdout);
  endwhile
endfunction

## Fills the caches of host data, and describes the device.
function about = prepare (table)
  device = gpuDevice ();
  about = struct ("device", device.Name, "backend", device.Backend,
                  "versions", ["Octave ", version()]);
  for row = table(:)'
    if (row.per_row > 0)
      sparse_matrix (row.shape(1), row.shape(2), row.per_row);
    elseif (! any (strcmp (row.kind, {"example", "program"})))
      random_array ("centred", row.shape, row.element);
      random_array ("positive", row.shape, row.element);
    endif
  endfor
endfunction
