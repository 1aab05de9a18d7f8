## A whole program, as typed or through gpu_compile.  Each also runs on host
## arrays, and has a twin in bench/peers/programs.py.

function job = job_program (row)
  job = define (row);
  job.outputs = 1;
  job.check = @(result) check (row, result);
endfunction

## The host would take minutes at full size, so a small case is compared.
function check (row, timed)
  require ("the number of results that are not finite",
           nnz (! isfinite (timed)), 0);
  row.steps = min (row.steps, 10);
  row.shape = min (row.shape, 48);
  tolerance = 1e3 * eps (row.element);
  if (strcmp (row.variant, "monte_carlo"))
    ## The draws differ, and this is six standard errors.
    [row.shape, tolerance] = deal (2^16, 0.05);
  endif
  job = define (row);
  expected = job.plain (job.inputs{:});
  inputs = cellfun (@gpuArray, job.inputs, "UniformOutput", false);
  warning ("error", "gpu:not-compiled", "local");
  ## A compiled function records in its first call, and replays in its second.
  for call = 1:1 + row.compiled
    require ("the error", gather (job.ours (inputs{:})) - expected,
             tolerance * max (abs (expected(:))));
  endfor
endfunction

function job = define (row)
  program = str2func (row.variant);
  job.inputs = starting_arrays (row.variant, row.shape(:)');
  job.plain = @(varargin) program (varargin{:}, row.steps);
  job.ours = job.plain;
  if (row.compiled)
    compiled = gpu_compile (program);
    job.ours = @(varargin) compiled (varargin{:}, row.steps);
  endif
endfunction

function arrays = starting_arrays (name, shape)
  ## Rounding can settle a near tie either way, so the data must not vary.
  rand ("state", 1);
  draw = @(varargin) rand ([varargin{:}], "single");
  switch (name)
    case "mandelbrot"
      across = linspace (-2, 1, shape(2));
      down = linspace (-1.5, 1.5, shape(1))';
      arrays = {across + 1i * down};
    case "boltzmann"
      arrays = {0.1 + 1e-3 * draw(shape, 9)};
    case "monte_carlo"
      arrays = {repmat(100, shape, 1)};
    case "network"
      [samples, features, hidden] = deal (shape(1), shape(2), shape(1));
      arrays = {draw(shape), 0.2 * draw(samples, 10), ...
                draw(features, hidden) / features, draw(hidden, 10) / hidden};
    case "split_step"
      arrays = {complex(draw(shape), draw(shape)), exp(1i * draw(shape))};
    otherwise
      arrays = {draw(shape)};
  endswitch
endfunction

function bounded = mandelbrot (c, steps)
  orbit = c;
  bounded = ones (size (c), placed_as (c){:});
  for step = 1:steps
    orbit = orbit .* orbit + c;
    bounded = bounded + (abs (orbit) <= 2);
  endfor
endfunction

## Maxwell's equations on a Yee grid, driven at one point.
function electric = fdtd (electric, steps)
  courant = 0.5;
  mag_x = zeros (size (electric), "like", electric);
  mag_y = mag_x;
  for step = 1:steps
    mag_x(:, 1:end-1) = mag_x(:, 1:end-1) ...
                        - courant * (electric(:, 2:end) - electric(:, 1:end-1));
    mag_y(1:end-1, :) = mag_y(1:end-1, :) ...
                        + courant * (electric(2:end, :) - electric(1:end-1, :));
    electric(2:end, 2:end) = ...
      electric(2:end, 2:end) ...
      + courant * (mag_y(2:end, 2:end) - mag_y(1:end-1, 2:end)
                   - mag_x(2:end, 2:end) + mag_x(2:end, 1:end-1));
    electric(20, 20) = electric(20, 20) + sin (step / 10);
  endfor
endfunction

## Explicit diffusion in a cube whose faces keep their temperatures.
function T = heat (T, steps)
  in = 2:rows (T) - 1;
  for step = 1:steps
    T(in, in, in) = 0.4 * T(in, in, in) ...
                    + 0.1 * (T(in - 1, in, in) + T(in + 1, in, in)
                             + T(in, in - 1, in) + T(in, in + 1, in)
                             + T(in, in, in - 1) + T(in, in, in + 1));
  endfor
endfunction

## Periodic D2Q9 flow, with a page of FLUID for each direction.
function fluid = boltzmann (fluid, steps)
  move_x = cat (3, 0, 1, 0, -1, 0, 1, -1, -1, 1);
  move_y = cat (3, 0, 0, 1, 0, -1, 1, 1, -1, -1);
  share = repelem ([4 / 9, 1 / 9, 1 / 36], [1, 4, 4]);
  for step = 1:steps
    density = sum (fluid, 3);
    flow_x = sum (fluid .* move_x, 3) ./ density;
    flow_y = sum (fluid .* move_y, 3) ./ density;
    for way = 1:9
      along = 3 * (move_x(way) * flow_x + move_y(way) * flow_y);
      settled = share(way) * density .* (1 + along + 0.5 * along .^ 2
                                         - 1.5 * (flow_x .^ 2 + flow_y .^ 2));
      fluid(:, :, way) = ...
        circshift (fluid(:, :, way) - 1.2 * (fluid(:, :, way) - settled),
                   [move_x(way), move_y(way)]);
    endfor
  endfor
endfunction

## Softened gravity between all pairs of unit masses.
function pull = forces (places, ~)
  gap_x = places(:, 1)' - places(:, 1);
  gap_y = places(:, 2)' - places(:, 2);
  gap_z = places(:, 3)' - places(:, 3);
  strength = (gap_x .^ 2 + gap_y .^ 2 + gap_z .^ 2 + 0.01) .^ -1.5;
  pull = [sum(gap_x .* strength, 2), sum(gap_y .* strength, 2), ...
          sum(gap_z .* strength, 2)];
endfunction

## Lloyd's iteration, with 64 clusters unless the points are few.
function centres = kmeans (points, steps)
  clusters = min (64, floor (rows (points) / 8));
  centres = points(1:clusters, :);
  for step = 1:steps
    [~, nearest] = min (sum (centres .^ 2, 2)' - 2 * points * centres', [], 2);
    belongs = single (nearest == 1:clusters);
    centres = (belongs' * points) ./ max (sum (belongs)', 1);
  endfor
endfunction

## An Asian call option, struck at 100.
function value = monte_carlo (prices, steps)
  count = numel (prices);
  place = placed_as (prices);
  summed = zeros (count, 1, place{:});
  for step = 1:steps
    prices = prices .* exp (1e-4 + 0.01 * randn (count, 1, place{:}));
    summed = summed + prices;
  endfor
  value = mean (max (summed / steps - 100, 0));
endfunction

## Chambolle's dual iteration for total variation, on a periodic image.
function clean = denoise (noisy, steps)
  dual_x = zeros (size (noisy), "like", noisy);
  dual_y = dual_x;
  for step = 1:steps
    clean = noisy - 0.1 * (dual_x - circshift (dual_x, 1, 1)
                           + dual_y - circshift (dual_y, 1, 2));
    drop_x = clean - circshift (clean, -1, 1);
    drop_y = clean - circshift (clean, -1, 2);
    damping = 1 + 2.5 * sqrt (drop_x .^ 2 + drop_y .^ 2);
    dual_x = (dual_x + 2.5 * drop_x) ./ damping;
    dual_y = (dual_y + 2.5 * drop_y) ./ damping;
  endfor
endfunction

## A nonlinear Schrodinger equation, whose linear part is PROPAGATOR.
function wave = split_step (wave, propagator, steps)
  for step = 1:steps
    wave = ifft2 (propagator .* fft2 (wave .* exp (0.01i * abs (wave) .^ 2)));
  endfor
endfunction

## Gradient descent on a ReLU layer and a softmax layer.
function first = network (samples, wanted, first, second, steps)
  rate = 0.1;
  for step = 1:steps
    hidden = max (samples * first, 0);
    scores = hidden * second;
    odds = exp (scores - max (scores, [], 2));
    miss = (odds ./ sum (odds, 2) - wanted) / rows (samples);
    first = first - rate * (samples' * ((miss * second') .* (hidden > 0)));
    second = second - rate * (hidden' * miss);
  endfor
endfunction

## The last arguments of a constructor that makes its array where X is.
function place = placed_as (x)
  place = {"gpuArray"}(isgpuarray (x));
endfunction
