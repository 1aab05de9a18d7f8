// The methods for images. Most of their names belong to Octave's image package, which they follow
// but do not need.
#include "base/shape.h"
#include "expr/elementwise.h"
#include "octave/interpreter/functions.h"
#include "octave/interpreter/internal_function.h"
#include "octave/methods/signal_methods.h"
#include "octave/value/methods.h"
#include "ops/image/intensities.h"
#include "ops/image/linear_filters.h"
#include "ops/image/neighbourhoods.h"
#include "ops/image/regions.h"
#include "ops/image/resizing.h"
#include "ops/image/warping.h"
#include "ops/indexing/rearranging.h"

namespace gpu {

namespace {

// The N of the loaded package's version 2.N. Without one, the methods follow the newest.
long package_version() {
  const octave_value hosts = find_global_function("imresize");
  const std::string folder = hosts.is_function() ? hosts.function_value()->dir_name() : "";
  const std::string start = "/image-2.";
  const size_t at = folder.rfind(start);
  return at == std::string::npos ? LONG_MAX : std::strtol(&folder[at + start.size()], nullptr, 10);
}

// In lower case, or "" for anything but a word.
std::string word_in(const octave_value &value) {
  return is_word(value) ? value.xtolower().string_value() : "";
}

// One real number, or up to `most`.
NDArray numbers_in(call &self, const octave_value &value, int most = 1) {
  self.decline_unless((value.isnumeric() || value.islogical()) && !value.isempty() &&
                      value.dims().numel() <= most);
  const octave_value numbers = self.host_value(value);
  self.decline_unless(numbers.isreal());
  return numbers.array_value();
}

gpu_padding padding_in(call &self, const octave_value &value) {
  if (!value.is_string())
    return {GPU_CONSTANT_BORDER, numbers_in(self, value)(0)};
  const char *const names[] = {"zeros", "replicate", "circular", "symmetric", "reflect"};
  for (int border = GPU_CONSTANT_BORDER; border <= GPU_REFLECT; border++)
    if (word_in(value) == names[border])
      return {gpu_border(border), 0};
  throw declined();
}

octave_value_list padarray(call &self, arguments args, int) {
  const std::vector<int64_t> sizes = self.whole_numbers(args(1));
  self.decline_unless(sizes.size() <= GPU_MOST_DIMS);
  gpu_padding padding = {GPU_CONSTANT_BORDER, 0};
  std::string side = "both";
  for (int i = 2; i < args.length(); i++) {
    const std::string word = word_in(args(i));
    if (word == "pre" || word == "post" || word == "both") {
      side = word;
    } else {
      self.decline_unless(padding.border == GPU_CONSTANT_BORDER);
      padding = padding_in(self, args(i));
    }
  }
  gpu_margins margins = {};
  for (size_t d = 0; d < sizes.size(); d++) {
    self.decline_unless(sizes[d] >= 0);
    margins.before[d] = side == "post" ? 0 : sizes[d];
    margins.after[d] = side == "pre" ? 0 : sizes[d];
  }
  gpu_node *x = self.node(args(0));
  self.decline_unless(!gpu_is_int64(x->type) || std::abs(padding.value) < 0x1p53);
  return self.result(self.make(gpu_pad, x, &margins, padding));
}

octave_value_list imfilter(call &self, arguments args, int) {
  gpu_imfilter_options options = {};
  for (int i = 2; i < args.length(); i++) {
    const std::string word = word_in(args(i));
    self.decline_unless(word != "zeros" && word != "reflect");
    if (word == "same" || word == "full")
      options.full = word == "full";
    else if (word == "corr" || word == "conv")
      options.convolves = word == "conv";
    else
      options.padding = padding_in(self, args(i));
  }
  self.decline_unless(args(1).isnumeric());
  lend_fourier(self);
  return self.result(self.make(gpu_imfilter, self.node(args(0)), self.node(args(1)), options));
}

// One positive number for both dimensions, or one for each.
void read_pair(call &self, const octave_value &value, double *pair) {
  const NDArray numbers = numbers_in(self, value, 2);
  pair[0] = numbers(0);
  pair[1] = numbers(numbers.numel() - 1);
  self.decline_unless(pair[0] > 0 && pair[1] > 0 && pair[0] + pair[1] < 0x1p31);
}

octave_value_list imgaussfilt(call &self, arguments args, int) {
  double sigma[] = {0.5, 0.5};
  int i = 1;
  if (i < args.length() && !args(i).is_string())
    read_pair(self, args(i++), sigma);
  double sizes[] = {2 * std::ceil(2 * sigma[0]) + 1, 2 * std::ceil(2 * sigma[1]) + 1};
  gpu_padding padding = {GPU_REPLICATE, 0};
  for (; i + 1 < args.length(); i += 2) {
    const std::string name = word_in(args(i)), word = word_in(args(i + 1));
    if (name == "filtersize")
      read_pair(self, args(i + 1), sizes);
    else if (name == "padding")
      padding = padding_in(self, args(i + 1));
    else
      self.decline_unless(name == "filterdomain" &&
                          (word == "auto" || word == "spatial" || word == "frequency"));
  }
  self.decline_unless(i == args.length() && std::fmod(sizes[0], 2) == 1 &&
                      std::fmod(sizes[1], 2) == 1);
  const int64_t size[] = {int64_t(sizes[0]), int64_t(sizes[1])};
  lend_fourier(self);
  return self.result(self.make(gpu_imgaussfilt, self.node(args(0)), +sigma, +size, padding));
}

class neighbourhood {
public:
  explicit neighbourhood(const boolNDArray &counts) : m_counts(counts) {
    for (int d = 0; d < counts.ndims(); d++)
      m_dims.push_back(counts.dims()(d));
  }
  gpu_neighbourhood view() const { return {{int(m_dims.size()), m_dims.data()}, m_counts.data()}; }

private:
  boolNDArray m_counts;
  std::vector<int64_t> m_dims;
};

octave_value_list medfilt2(call &self, arguments args, int) {
  gpu_node *image = self.node(args(0));
  boolNDArray window(dim_vector(3, 3), true);
  gpu_padding padding = {GPU_CONSTANT_BORDER, 0};
  for (int i = 1; i < args.length(); i++) {
    if (word_in(args(i)) == "indexed") {
      padding = {GPU_CONSTANT_BORDER, image->type == GPU_DOUBLE ? 1.0 : 0.0};
    } else if (args(i).is_string() || args(i).dims().numel() == 1) {
      padding = padding_in(self, args(i));
    } else if (args(i).islogical()) {
      window = self.host_value(args(i)).bool_array_value();
    } else {
      const std::vector<int64_t> sizes = self.whole_numbers(args(i));
      self.decline_unless(sizes.size() == 2 && sizes[0] > 0 && sizes[0] <= gpu_extent(image, 0) &&
                          sizes[1] > 0 && sizes[1] <= gpu_extent(image, 1));
      window = boolNDArray(dim_vector(sizes[0], sizes[1]), true);
    }
  }
  gpu_node *median = self.make(gpu_medfilt2, image, neighbourhood(window).view(), padding);
  // Older versions give a half between false and true.
  if (image->type == GPU_LOGICAL && package_version() >= 20)
    median = self.make(gpu_cast, GPU_LOGICAL, median);
  return self.result(median);
}

// (volume, three odd sizes, padding), which inst/medfilt3.m has checked.
octave_value_list medfilt3(call &self, arguments args, int) {
  const std::vector<int64_t> sizes = self.whole_numbers(args(1));
  self.decline_unless(sizes.size() == 3 && args(0).ndims() <= 3);
  const boolNDArray window(dim_vector(sizes[0], sizes[1], sizes[2]), true);
  return self.result(self.make(gpu_median_filter, self.node(args(0)), neighbourhood(window).view(),
                               padding_in(self, args(2))));
}

// Zeros and ones, or a flat `strel`.
neighbourhood structuring_element(call &self, octave_value value) {
  if (value.class_name() == "strel") {
    self.decline_unless(call_named("numel", ovl(value), 1)(0).double_value() == 1 &&
                        call_named("isflat", ovl(value), 1)(0).is_true());
    value = call_named("getnhood", ovl(value), 1)(0);
  }
  const NDArray numbers = numbers_in(self, value, INT_MAX);
  for (octave_idx_type k = 0; k < numbers.numel(); k++)
    self.decline_unless(numbers(k) == 0 || numbers(k) == 1);
  return neighbourhood(octave_value(numbers).bool_array_value());
}

octave_value_list erode_or_dilate(call &self, arguments args, int) {
  const neighbourhood around = structuring_element(self, args(1));
  return self.result(self.make(gpu_morph, self.node(args(0)), around.view(),
                               self.function() == "imdilate", part_named(self, args, 2, GPU_SAME)));
}

// imopen and imclose, and their differences from the image.
octave_value_list open_or_close(call &self, arguments args, int) {
  const neighbourhood around = structuring_element(self, args(1));
  const std::string &name = self.function();
  const bool closes = name == "imclose" || name == "imbothat";
  gpu_node *image = self.node(args(0));
  gpu_node *changed = self.make(gpu_morph, image, around.view(), closes, GPU_SAME);
  changed = self.make(gpu_morph, changed, around.view(), !closes, GPU_SAME);
  if (name == "imopen" || name == "imclose")
    return self.result(changed);
  const gpu_op op = image->type == GPU_LOGICAL ? GPU_OP_GREATER : GPU_OP_SUBTRACT;
  return self.result(self.make(gpu_binary, op, closes ? changed : image, closes ? image : changed));
}

gpu_resize_weights weights_named(const octave_value &value) {
  const std::string word = word_in(value);
  if (word == "nearest" || word == "box")
    return GPU_BOX_WEIGHTS;
  if (word == "linear" || word == "bilinear" || word == "triangle")
    return GPU_TRIANGLE_WEIGHTS;
  if (word == "cubic" || word == "bicubic")
    return GPU_CUBIC_WEIGHTS;
  if (word == "lanczos2" || word == "lanczos3")
    return word == "lanczos2" ? GPU_LANCZOS2_WEIGHTS : GPU_LANCZOS3_WEIGHTS;
  throw declined();
}

// Of two sizes, one may be NaN, to keep the image's proportions.
void read_new_size(call &self, const gpu_node *image, const octave_value &value, bool is_scale,
                   gpu_resize_options &options) {
  self.decline_unless(options.extent[0] == 0 && value.isnumeric());
  const NDArray numbers = numbers_in(self, value, 2);
  is_scale = is_scale || numbers.numel() == 1;
  for (int d = 0; d < 2; d++) {
    const double given = numbers(d % numbers.numel()), old = double(gpu_extent(image, d));
    const double extent = is_scale ? old * given
                          : std::isnan(given)
                              ? old * (numbers(1 - d) / double(gpu_extent(image, 1 - d)))
                              : given;
    self.decline_unless(extent > 0 && extent < 0x1p40);
    options.scale[d] = is_scale ? given : extent / old;
    options.extent[d] = int64_t(std::ceil(extent));
  }
}

gpu_resize_manner resize_manner(call &self, gpu_resize_weights weights) {
  const long version = package_version();
  self.decline_unless(version >= 14);
  if (weights >= GPU_LANCZOS2_WEIGHTS || version >= 18)
    return GPU_WEIGHTS_SUM_TO_ONE;
  return version < 16 ? GPU_WEIGHTS_STRETCHED : GPU_WEIGHTS_WHOLE;
}

octave_value_list imresize(call &self, arguments args, int) {
  gpu_node *image = self.node(args(0));
  gpu_resize_options options = {{}, {}, GPU_CUBIC_WEIGHTS, true, GPU_WEIGHTS_SUM_TO_ONE};
  bool antialiasing_is_given = false;
  int i = 1;
  if (!args(i).is_string()) {
    read_new_size(self, image, args(i++), false, options);
    if (args.length() % 2 == 1)
      options.weights = weights_named(args(i++));
  }
  for (; i + 1 < args.length(); i += 2) {
    const std::string name = word_in(args(i));
    if (name == "method") {
      options.weights = weights_named(args(i + 1));
    } else if (name == "antialiasing") {
      options.antialiases = numbers_in(self, args(i + 1))(0) != 0;
      antialiasing_is_given = true;
    } else {
      self.decline_unless(name == "scale" || name == "outputsize");
      read_new_size(self, image, args(i + 1), name == "scale", options);
    }
  }
  self.decline_unless(i == args.length() && options.extent[0] > 0);
  if (!antialiasing_is_given)
    options.antialiases = options.weights != GPU_BOX_WEIGHTS;
  options.manner = resize_manner(self, options.weights);
  return self.result(self.make(gpu_imresize, image, &options));
}

Matrix matrix_of(int rows, std::initializer_list<double> by_columns) {
  Matrix matrix(rows, octave_idx_type(by_columns.size()) / rows);
  std::copy(by_columns.begin(), by_columns.end(), matrix.fortran_vec());
  return matrix;
}

// At angles such as 30 and 45 degrees, rounding decides between two nearest pixels. Octave's own
// matrices are used here, so that it decides as it does on the host.
gpu_warp rotation(const gpu_node *image, double degrees, bool crops) {
  const double angle = degrees * M_PI / 180, c = std::cos(angle), s = std::sin(angle);
  const double size[] = {double(gpu_extent(image, 1)), double(gpu_extent(image, 0))};
  const Matrix turn = matrix_of(2, {c, -s, s, c});
  const Matrix centre = turn * matrix_of(2, {(size[0] + 1) / 2, (size[1] + 1) / 2});
  Matrix map = matrix_of(3, {c, -s, 0, s, c, 0, 0, 0, 1});
  for (int d = 0; d < 2; d++) {
    const double span = std::abs(turn(d, 0)) * (size[0] - 1) + std::abs(turn(d, 1)) * (size[1] - 1);
    map(d, 2) = ((crops ? size[d] : std::round(span) + 1) + 1) / 2 - centre(d, 0);
  }
  const Matrix corners =
      map * matrix_of(3, {1, 1, 1, 1, size[1], 1, size[0], 1, 1, size[0], size[1], 1});
  const Matrix inverse = map.inverse();
  gpu_warp warp = {};
  for (int d = 0; d < 2; d++) {
    const double first = std::round(corners.row(d).min());
    const double extent = std::round(corners.row(d).max()) - first + 1;
    (d == 0 ? warp.left : warp.top) = first + (crops ? (extent - size[d]) / 2 : 0);
    (d == 0 ? warp.columns : warp.rows) = int64_t(crops ? size[d] : extent);
    for (int k = 0; k < 3; k++)
      warp.source[d][k] = inverse(d, k);
  }
  return warp;
}

// A quarter turn of an oblong image within its own frame, which moves whole pixels.
gpu_warp quarter_turn(const gpu_node *image, bool clockwise) {
  const int64_t rows = gpu_extent(image, 0), columns = gpu_extent(image, 1);
  const double s = clockwise ? -1 : 1, x = double(columns + 1) / 2, y = double(rows + 1) / 2;
  return {rows, columns, 1 - x, 1 - y, {{0, -s, x}, {s, 0, y}}, GPU_NEAREST_PIXEL, 0};
}

octave_value_list imrotate(call &self, arguments args, int) {
  gpu_node *image = self.make(gpu_real_if_possible, self.node(args(0)));
  double degrees = std::fmod(numbers_in(self, args(1))(0), 360);
  degrees += degrees < 0 ? 360 : 0;
  // MATLAB lets the method be left out before the frame.
  const std::string third = args.length() == 3 ? word_in(args(2)) : "";
  const bool has_method = args.length() > 2 && third != "crop" && third != "loose";
  const gpu_resize_weights weights = has_method ? weights_named(args(2)) : GPU_BOX_WEIGHTS;
  const std::string frame = args.length() > 3 ? word_in(args(3)) : third;
  const double outside = args.length() > 4 ? numbers_in(self, args(4))(0) : 0;
  self.decline_unless(std::isfinite(degrees) && weights <= GPU_CUBIC_WEIGHTS && image->count > 0 &&
                      !gpu_is_complex(image->type) &&
                      (args.length() < 4 || frame == "crop" || frame == "loose"));
  const int64_t excess = gpu_extent(image, 0) - gpu_extent(image, 1);
  const bool is_square_turn = std::fmod(degrees, 90) == 0;
  if (is_square_turn && (frame != "crop" || excess == 0 || std::fmod(degrees, 180) == 0))
    return self.result(self.make(gpu_rot90, image, int64_t(degrees / 90)));
  gpu_warp warp = quarter_turn(image, degrees == 270);
  if (!is_square_turn || excess % 2 != 0) {
    warp = rotation(image, degrees, frame == "crop");
    warp.sampling = weights == GPU_BOX_WEIGHTS        ? GPU_NEAREST_PIXEL
                    : weights == GPU_TRIANGLE_WEIGHTS ? GPU_BILINEAR
                                                      : GPU_BICUBIC;
    warp.outside = outside;
  }
  return self.result(self.make(gpu_warp_image, image, &warp));
}

// MATLAB turns a complex image too, where the image package refuses it.
octave_value_list rotate_parts(call &self, arguments args, int) {
  self.decline_unless(args(0).iscomplex());
  octave_value_list parts;
  for (const gpu_op part : {GPU_OP_REAL, GPU_OP_IMAG}) {
    octave_value_list of_part = args;
    of_part(0) = self.result(self.make(gpu_unary, part, self.node(args(0))));
    parts.append(imrotate(self, of_part, 1));
  }
  return dispatch("complex", parts, 1);
}

template <gpu_dtype type>
octave_value_list rescale_to(call &self, arguments args, int) {
  return self.result(self.make(gpu_convert_image, self.node(args(0)), type));
}

// Indices count from 0 in integers, and from 1 in floating-point numbers.
octave_value_list indices_to_double(call &self, arguments args, int) {
  gpu_node *image = self.node(args(0));
  const bool counts_from_0 = image->type == GPU_UINT8 || image->type == GPU_UINT16;
  self.decline_unless(word_in(args(1)) == "indexed" && !gpu_is_complex(image->type) &&
                      (counts_from_0 || !gpu_is_integer(image->type)));
  image = self.make(gpu_cast, GPU_DOUBLE, image);
  return self.result(counts_from_0 ? self.make(gpu_binary_number, GPU_OP_ADD, image, 1.0) : image);
}

octave_value_list rgb2gray(call &self, arguments args, int) {
  return self.result(self.make(gpu_rgb2gray, self.node(args(0))));
}

octave_value_list mat2gray(call &self, arguments args, int) {
  const NDArray limits = args.length() > 1 ? numbers_in(self, args(1), 2) : NDArray();
  self.decline_unless(limits.numel() != 1);
  return self.result(
      self.make(gpu_mat2gray, self.node(args(0)), limits.isempty() ? nullptr : limits.data()));
}

const method_table image_methods = {{"padarray", padarray, 2, 4},
                                    {"imfilter", imfilter, 2, 5},
                                    {"imgaussfilt", imgaussfilt, 1, 8},
                                    {"medfilt2", medfilt2, 1, 3},
                                    {"imerode", erode_or_dilate, 2, 3},
                                    {"imdilate", erode_or_dilate, 2, 3},
                                    {"imopen", open_or_close, 2, 2},
                                    {"imclose", open_or_close, 2, 2},
                                    {"imtophat", open_or_close, 2, 2},
                                    {"imbothat", open_or_close, 2, 2},
                                    {"imresize", imresize, 2, 7},
                                    {"imrotate", imrotate, 2, 5},
                                    {"imrotate", rotate_parts, 2, 4},
                                    {"__gpu_medfilt3__", medfilt3, 3, 3},
                                    {"im2double", rescale_to<GPU_DOUBLE>, 1, 1},
                                    {"im2double", indices_to_double, 2, 2},
                                    {"im2single", rescale_to<GPU_SINGLE>, 1, 1},
                                    {"im2uint8", rescale_to<GPU_UINT8>, 1, 1},
                                    {"im2uint16", rescale_to<GPU_UINT16>, 1, 1},
                                    {"im2int16", rescale_to<GPU_INT16>, 1, 1},
                                    {"rgb2gray", rgb2gray, 1, 1},
                                    {"mat2gray", mat2gray, 1, 2}};

} // namespace

} // namespace gpu

GPU_INTERNAL_FUNCTION(__gpu_first_pixels__, args, ,
                      "firsts = __gpu_first_pixels__ (image, steps). Internal.") {
  if (args.length() != 2 || args(1).columns() != 3)
    print_usage();
  gpu::call self("bwlabel");
  const Matrix steps = args(1).matrix_value();
  return self.result(self.make(gpu_first_pixels, self.node(args(0)), steps.data(), steps.rows()));
}
