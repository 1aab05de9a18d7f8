// The methods for Fourier transforms, convolutions and filters.
#include "octave/methods/signal_methods.h"

#include <octave/oct-fftw.h>

#include <numeric>
#include <utility>

#include "base/context.h"
#include "base/shape.h"
#include "expr/elementwise.h"
#include "expr/reduce.h"
#include "octave/value/methods.h"
#include "ops/indexing/patterns.h"
#include "ops/signal/filtering.h"
#include "ops/signal/filters.h"
#include "ops/signal/fourier.h"
#include "ops/signal/spectral.h"

namespace gpu {

namespace {

template <typename From, typename To>
void run_fftw(const gpu_fourier_layout &layout, const void *input, void *output) {
  const auto *from = static_cast<const From *>(input);
  auto *to = static_cast<To *>(output);
  if (layout.rank == 1) {
    octave::fftw::fft(from, to, layout.extent[0], layout.pages);
    return;
  }
  dim_vector dims = dim_vector::alloc(layout.rank);
  for (int d = 0; d < layout.rank; d++)
    dims(d) = layout.extent[d];
  for (int64_t page = 0; page < layout.pages; page++)
    octave::fftw::fftNd(from + page * dims.numel(), to + page * dims.numel(), layout.rank, dims);
}

gpu_status octave_fourier(const gpu_fourier_layout *layout, bool from_real, const void *from,
                          void *to) {
  try {
    if (layout->single)
      (from_real ? run_fftw<float, FloatComplex> : run_fftw<FloatComplex, FloatComplex>)(*layout,
                                                                                         from, to);
    else
      (from_real ? run_fftw<double, Complex> : run_fftw<Complex, Complex>)(*layout, from, to);
  } catch (...) {
    return park_current_exception();
  }
  return GPU_OK;
}

// Most programs take only the real part of an inverse, which is half the work and needs no test.
octave_value postponed_inverse(const std::string &name, gpu_node *x, int count) {
  const auto in_direction = [name, count, spectrum = make_gpu_value(x)](gpu_direction direction) {
    return [name, count, spectrum, direction] {
      call later(name);
      gpu_node *whole = later.node(spectrum);
      return later.result(later.make(gpu_fourier, direction, whole, whole->shape, 0, count));
    };
  };
  return make_postponed_value(x,
                              {in_direction(GPU_INVERSE), {}, in_direction(GPU_INVERSE_REAL_PART)});
}

// What the six transforms share: MATLAB's last argument, and a size that the others may change.
struct transform_call {
  transform_call(call &self, const octave_value_list &all, int most_inputs)
      : self(self), args(all), x(self.node(all(0))), dims(x->dims, x->dims + x->shape.rank) {
    if (self.function()[0] == 'i') {
      const int last = int(all.length()) - 1;
      const bool symmetric = is_word(all(last), "symmetric");
      direction = symmetric ? GPU_INVERSE_SYMMETRIC : GPU_INVERSE;
      if (symmetric || is_word(all(last), "nonsymmetric"))
        args.resize(last);
    }
    self.decline_unless(args.length() <= most_inputs);
  }

  // Takes the extents from dimension `first` on from an argument, which must have `count` of them.
  void resize(int argument, int first, int count) {
    const octave_value value = self.host_value(args(argument));
    self.decline_unless(value.isnumeric() && value.isreal() && value.numel() == count &&
                        (count == 1 || value.dims().isvector()));
    const NDArray extents = value.array_value();
    for (int i = 0; i < count; i++) {
      self.decline_unless(extents(i) >= 0 && extents(i) < 0x1p62 &&
                          extents(i) == std::floor(extents(i)));
      dims[first + i] = int64_t(extents(i));
    }
  }

  // MATLAB also transforms along dimensions that the array lacks.
  void extend(size_t rank) { dims.resize(std::max(dims.size(), rank), 1); }

  octave_value run(int first, int count) {
    lend_fourier(self);
    gpu_shape shape = {int(dims.size()), dims.data()};
    if (shape.rank > x->shape.rank) {
      shape = gpu_trimmed(shape);
      x = self.make(gpu_resize, x, shape);
      first = std::min(first, shape.rank);
      count = std::min(count, shape.rank - first);
    }
    if (direction == GPU_INVERSE && gpu_real_inverse_is_quicker(x, shape, first, count))
      return postponed_inverse(self.function(), x, count);
    return self.result(self.make(gpu_fourier, direction, x, shape, first, count));
  }

  call &self;
  octave_value_list args;
  gpu_node *x;
  std::vector<int64_t> dims;
  gpu_direction direction = GPU_FORWARD;
};

octave_value_list fft(call &self, const octave_value_list &args, int) {
  transform_call transform(self, args, 3);
  const int64_t dim = transform.args.length() == 3 ? self.dimension(args(2))
                                                   : gpu_first_long_dimension(transform.x->shape);
  self.decline_unless(dim < GPU_MOST_DIMS);
  transform.extend(dim + 1);
  if (transform.args.length() > 1 && !is_default(args(1)))
    transform.resize(1, int(dim), 1);
  return transform.run(int(dim), 1);
}

octave_value_list fft2(call &self, const octave_value_list &args, int) {
  transform_call transform(self, args, 3);
  for (int i = 1; i < transform.args.length(); i++)
    transform.resize(i, i - 1, 1);
  // The size of an empty result depends on the version of Octave.
  self.decline_unless(std::count(transform.dims.begin(), transform.dims.end(), 0) == 0);
  return transform.run(0, 2);
}

octave_value_list fftn(call &self, const octave_value_list &args, int) {
  transform_call transform(self, args, 2);
  if (transform.args.length() == 2) {
    transform.extend(std::min<size_t>(args(1).numel(), GPU_MOST_DIMS));
    transform.resize(1, 0, int(transform.dims.size()));
  }
  return transform.run(0, int(transform.dims.size()));
}

octave_value_list convn(call &self, const octave_value_list &args, int) {
  lend_fourier(self);
  const gpu_convolution_part part = part_named(self, args, 2);
  return self.result(self.make(gpu_convolve, self.node(args(0)), self.node(args(1)), part));
}

octave_value_list conv2(call &self, const octave_value_list &args, int nargout) {
  self.decline_unless(args(0).ndims() == 2 && args(1).ndims() == 2);
  return convn(self, args, nargout);
}

octave_value_list separable_conv2(call &self, const octave_value_list &args, int) {
  lend_fourier(self);
  const gpu_convolution_part part = part_named(self, args, 3);
  return self.result(self.make(gpu_separable_conv2, self.node(args(0)), self.node(args(1)),
                               self.node(args(2)), part));
}

octave_value_list conv(call &self, const octave_value_list &args, int) {
  lend_fourier(self);
  const gpu_convolution_part part = part_named(self, args, 2);
  return self.result(self.make(gpu_conv, self.node(args(0)), self.node(args(1)), part));
}

octave_value_list filter2(call &self, const octave_value_list &args, int) {
  lend_fourier(self);
  const gpu_convolution_part part = part_named(self, args, 2, GPU_SAME);
  return self.result(self.make(gpu_filter2, self.node(args(0)), self.node(args(1)), part));
}

// A filter's coefficients steer the work, so they are read on the host.
struct coefficient_vector {
  coefficient_vector(call &self, const octave_value &given) {
    self.decline_unless((given.isnumeric() || given.islogical()) && !given.issparse() &&
                        !given.isempty() && given.dims().isvector());
    const octave_value value = self.host_value(given);
    numbers = value.complex_array_value();
    view = {gpu_float_type(value.is_single_type(), value.iscomplex()), numbers.numel(),
            reinterpret_cast<const double *>(numbers.data())};
  }

  ComplexNDArray numbers;
  gpu_coefficients view;
};

octave_value_list filter(call &self, const octave_value_list &args, int nargout) {
  lend_fourier(self);
  const coefficient_vector b(self, args(0)), a(self, args(1));
  gpu_node *x = self.node(args(2)), *final = nullptr;
  gpu_node *initial = args.length() > 3 && !args(3).isempty() ? self.node(args(3)) : nullptr;
  // An empty state still counts for the class of the result.
  self.decline_unless(args.length() < 4 || initial || args(3).is_double_type());
  const int dim =
      args.length() > 4 ? self.plain_dimension(args(4)) : gpu_first_long_dimension(x->shape);
  gpu_node *y =
      self.make(gpu_filter, b.view, a.view, x, dim, initial, nargout > 1 ? &final : nullptr);
  return final ? ovl(self.result(y), self.result(final)) : ovl(self.result(y));
}

octave_value_list filtfilt(call &self, const octave_value_list &args, int) {
  lend_fourier(self);
  const coefficient_vector b(self, args(0)), a(self, args(1));
  return self.result(self.make(gpu_filtfilt, b.view, a.view, self.node(args(2))));
}

gpu_correlation_scale scale_named(call &self, const octave_value &word) {
  if (is_word(word, "biased"))
    return GPU_BIASED;
  if (is_word(word, "unbiased"))
    return GPU_UNBIASED;
  if (is_word(word, "coeff") || is_word(word, "normalized"))
    return GPU_NORMALIZED;
  self.decline_unless(is_word(word, "none"));
  return GPU_RAW;
}

octave_value_list xcorr(call &self, const octave_value_list &args, int nargout) {
  gpu_node *y = nullptr;
  gpu_correlation_scale scale = GPU_RAW;
  bool is_scaled = false;
  int64_t lag = -1;
  for (int i = 1; i < args.length(); i++) {
    if (args(i).is_string()) {
      self.decline_unless(!std::exchange(is_scaled, true));
      scale = scale_named(self, args(i));
    } else if (args(i).dims().numel() == 1) {
      self.decline_unless(lag < 0);
      lag = self.whole_number(args(i));
      self.decline_unless(lag >= 0);
    } else if (!args(i).isempty()) {
      self.decline_unless(i == 1);
      y = self.node(args(i));
    }
  }
  lend_fourier(self);
  const octave_value sums = self.result(self.make(gpu_xcorr, self.node(args(0)), y, &lag, scale));
  if (nargout < 2)
    return sums;
  RowVector lags(2 * lag + 1);
  std::iota(lags.fortran_vec(), lags.fortran_vec() + lags.numel(), double(-lag));
  return ovl(sums, self.upload(lags, "the lags"));
}

octave_value_list hilbert(call &self, const octave_value_list &args, int) {
  gpu_node *x = self.node(args(0));
  const int dim = args.length() > 2 && !is_default(args(2)) ? self.plain_dimension(args(2))
                  : gpu_is_line(x->shape)                   ? gpu_first_long_dimension(x->shape)
                                                            : 0;
  const int64_t length =
      args.length() > 1 && !is_default(args(1)) ? self.whole_number(args(1)) : gpu_extent(x, dim);
  lend_fourier(self);
  return self.result(self.make(gpu_hilbert, x, length, dim));
}

// Octave's file loops over blocks of N samples, which is slow on a device. One block gives the same
// values, unless there is a NaN or Inf for it to spread.
octave_value_list without_blocks(call &self, const octave_value_list &args, int nargout) {
  self.decline_unless(self.whole_number(args(2)) > 0);
  bool is_odd = false;
  gpu_node *finite = self.make(gpu_unary, GPU_OP_ISFINITE, self.node(args(1)));
  self.check(gpu_holds_anywhere(self.make(gpu_unary, GPU_OP_NOT, finite), &is_odd));
  self.decline_unless(!is_odd);
  return run_octave_code(self, args.slice(0, 2), nargout);
}

const method_table signal_methods = {{"fft", fft, 1, 3},
                                     {"ifft", fft, 1, 4},
                                     {"fft2", fft2, 1, 3},
                                     {"ifft2", fft2, 1, 4},
                                     {"fftn", fftn, 1, 2},
                                     {"ifftn", fftn, 1, 3},
                                     {"conv", conv, 2, 3},
                                     {"conv2", conv2, 2, 3},
                                     {"conv2", separable_conv2, 3, 4},
                                     {"convn", convn, 2, 3},
                                     {"filter2", filter2, 2, 3},
                                     {"filter", filter, 3, 5, 2},
                                     {"filtfilt", filtfilt, 3, 3},
                                     {"xcorr", xcorr, 1, 4, 2},
                                     {"hilbert", hilbert, 1, 3},
                                     {"fftfilt", without_blocks, 3, 3},
                                     {"fftfilt", run_octave_code, 2, 3},
                                     {"fftconv", run_octave_code, 2, 3},
                                     {"deconv", run_octave_code, 2, 2, 2},
                                     {"unwrap", run_octave_code, 1, 3},
                                     {"detrend", run_octave_code, 1, 2},
                                     {"interpft", run_octave_code, 2, 3}};

} // namespace

void lend_fourier(call &self) {
  self.scope()->context->host.fourier = octave_fourier;
}

gpu_convolution_part part_named(call &self, const octave_value_list &args, int i,
                                gpu_convolution_part otherwise) {
  if (i >= args.length())
    return otherwise;
  if (is_word(args(i), "full"))
    return GPU_FULL;
  if (is_word(args(i), "same"))
    return GPU_SAME;
  self.decline_unless(is_word(args(i), "valid"));
  return GPU_VALID;
}

} // namespace gpu
