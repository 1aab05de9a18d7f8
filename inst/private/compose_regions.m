## results = compose_regions (name, args)
## The image package's functions that find connected regions, and distances to
## them.

function results = compose_regions (name, args)

  results = {};
  image = args{1};
  if (! (is_full_array (image) && isreal (image)) || isempty (image))
    return;
  endif
  image = gpuArray (image);
  options = cellfun (@gather, args(2:end), "UniformOutput", false);
  switch (name)
    case "bwdist"
      results = distances (image != 0, options{:});
    case "bwlabel"
      steps = steps_of ([options, {8}]{1}, 2);
      if (ismatrix (image) && columns (steps) == 2)
        results = labelled (image != 0, steps);
      endif
    case {"imregionalmax", "imregionalmin"}
      steps = steps_of ([options, {3 ^ ndims(image) - 1}]{1}, ndims (image));
      if (! (isempty (steps) || anynan (image)))
        beats = merge (strcmp (name, "imregionalmax"), @gt, @lt);
        results = {unbeaten_plateaus(image, steps, beats)};
      endif
    case "imfill"
      steps = steps_of ([options(1:end - 1), {2 * ndims(image)}]{1},
                        ndims (image));
      if (islogical (image) && strcmp (options{end}, "holes")
          && ! isempty (steps))
        results = {! reached(! image, steps, border_of (image, steps))};
      endif
  endswitch

endfunction

## A row for each pair of opposite neighbours.  There are none for a
## connectivity that is not known, or that has more dimensions than the image.
function steps = steps_of (connectivity, rank)

  steps = [];
  ## The dimensions of each, and in how many of them a neighbour may differ.
  known = [4, 2, 1; 8, 2, 2; 6, 3, 1; 18, 3, 2; 26, 3, 3];
  if (! (isnumeric (connectivity) && isscalar (connectivity)))
    return;
  endif
  found = known(known(:, 1) == connectivity & known(:, 2) <= rank, :);
  if (! isempty (found))
    steps = mod (floor ((0:3 ^ found(2) / 2 - 1)' ./ 3 .^ (0:found(2) - 1)), 3);
    steps = steps(sum (steps != 1, 2) <= found(3), :) - 1;
  endif

endfunction

## The subscripts of the pixels that have a neighbour at STEP, and of those
## neighbours.
function [here, there] = pairs_at (sizes, step)

  step(end + 1:numel (sizes)) = 0;
  for d = numel (sizes):-1:1
    here{d} = max (1 - step(d), 1):min (sizes(d) - step(d), sizes(d));
    there{d} = here{d} + step(d);
  endfor

endfunction

## For each pixel, the first one of the region that shares its value.
function root = first_pixels (image, steps)

  root = __gpu_first_pixels__ (image, postpad (steps, 3, 0, 2));

endfunction

function results = labelled (bw, steps)

  root = first_pixels (bw, steps);
  numbers = cumsum (bw(:) & root == colon (gpuArray (1), numel (bw)).');
  results = {reshape(numbers(root), size (bw)) .* bw, gather(numbers(end))};

endfunction

## The pixels whose regions hold one of the MARKS.
function tf = in_marked_region (root, marks)

  is_marked = false (size (root), "gpuArray");
  is_marked(root(marks(:))) = true;
  tf = reshape (is_marked(root), size (marks));

endfunction

function tf = reached (bw, steps, starts)

  tf = in_marked_region (first_pixels (bw, steps), bw & starts);

endfunction

function tf = border_of (image, steps)

  tf = true (size (image), "gpuArray");
  inner = repmat ({":"}, 1, ndims (image));
  for d = 1:columns (steps)
    inner{d} = 2:size (image, d) - 1;
  endfor
  tf(inner{:}) = false;

endfunction

function tf = unbeaten_plateaus (image, steps, beats)

  is_beaten = false (size (image), "gpuArray");
  for step = [steps; -steps]'
    [here, there] = pairs_at (size (image), step);
    is_beaten(here{:}) = (is_beaten(here{:})
                          | beats (image(there{:}), image(here{:})));
  endfor
  tf = ! in_marked_region (first_pixels (image, steps), is_beaten);

endfunction

function results = distances (bw, metric = "euclidean")

  results = {};
  metrics = {"euclidean", @(d, k) d + k ^ 2; "cityblock", @plus
             "chessboard", @max};
  if (! (ischar (metric) && any (strcmp (metric, metrics(:, 1)))))
    return;
  endif
  farther = metrics{strcmp (metric, metrics(:, 1)), 2};

  ## Along the first dimension, scans find the nearest pixel on each side.
  places = colon (gpuArray (1), rows (bw)).';
  marks = places .* bw ./ bw;
  d = min (places - cummax (marks, 1), cummin (marks, 1, "reverse") - places);
  d(isnan (d)) = Inf;
  if (strcmp (metric, "euclidean"))
    d .^= 2;
  endif
  for dim = 2:ndims (bw)
    d = nearest_along (d, dim, farther);
  endfor
  if (strcmp (metric, "euclidean"))
    d = sqrt (d);
  endif
  results = {single(d)};

endfunction

## Looks ever further along DIM, until no distance can fall.
function nearest = nearest_along (d, dim, farther)

  [d, restore] = as_lines (d, dim);
  n = rows (d);
  can_fall = any (isfinite (d), 1);
  padded = padarray (d, n, Inf);
  for k = 1:n - 1
    if (mod (k, 16) == 1 && ! any (any (d > farther (0, k) & can_fall)))
      break;
    endif
    d = min (d, farther (min (padded(n - k + (1:n), :),
                              padded(n + k + (1:n), :)), k));
  endfor
  nearest = restore (d);

endfunction
