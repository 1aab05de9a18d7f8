## As random_loops, for assignments to the planes of two stacks, among reads and
## other writes.

function text = random_planes (statements, n)
  lines = arrayfun (@(~) statement (n), 1:2 * statements,
                    "UniformOutput", false);
  text = ["s = cat (3, a, b, c, d, a); t = cat (3, c, d); s(1) = 0;\n" ...
          "for round = 1:2\n" strjoin(lines, ";\n") ";\nendfor\n" ...
          "kept(end + (1:2)) = {s, t};"];
endfunction

function text = plane ()
  text = pick (sprintf ("s(:, :, %d)", randi (5)),
               sprintf ("s(:, :, %d)", randi (2)),
               sprintf ("t(:, :, %d)", randi (2)));
endfunction

function text = statement (n)
  text = pick ("X = circshift (X, Z)", "X = circshift (X / 2 + Y / 4, Z)",
               "X = circshift (X - a, Z) / 2", "X = Y", "X = Y / 2 - X / 4",
               "X = b", "X = Y'", "a = X", "b = X / 2", "kept{end+1} = X",
               "kept{end+1} = s", "a(2) = 1", "s(3, 4, 2) = 7", "t = t / 2",
               "c = max (s, [], 3)", "t(:, :, 2) = 1", "t = s(:, :, [5, 2])");
  shift = sprintf ("[%d, %d]", randi (n - 1), randi ([-1, 1]));
  text = strrep (strrep (strrep (text, "X", plane ()), "Y", plane ()), "Z",
                 shift);
endfunction
