#include "fit/graph_mixing.hpp"

#include <deque>

#include "fit/split_update.hpp"

namespace rml {
namespace {

// A term whose row factor is `decoder` times a mixing matrix, as data with one row, whose coefficients are
// that matrix. It takes the passes of a split update.
class MixingData final : public Data {
 public:
  MixingData(Data& data, Array decoder, Model model)
      : Data(data.backend(), {{1, 1}, kRows}),
        data_(data),
        decoder_(std::move(decoder)),
        model_(std::move(model)) {}

  bool has_fused_newton_step() const override { return false; }
  bool is_single_precision() const override { return data_.is_single_precision(); }
  void promote_precision() override { data_.promote_precision(); }

  void run(const Pass& pass) override {
    const Matrix mixing = read_mixing(pass.model.factor[kRows]);
    model_.factor[kRows] = transform(decoder_, mixing);
    const Array trial = pass.trial ? transform(decoder_, read_mixing(pass.trial)) : Array();
    const Array sums =
        data_.compute_sums({.config = pass.config, .axis = kRows, .model = model_, .trial = trial});
    const Vector totals = pass.config.op == Op::linearize ? sum_linearizations(sums) : sum_columns(sums);
    backend().upload(totals.data(), pass.sums);
  }

 private:
  Matrix read_mixing(ArrayView coefficients) const {
    Matrix mixing(decoder_.columns(), model_.rank());
    backend().read_row(coefficients, 0, mixing.data());
    return mixing;
  }

  // The Hessian is the sum over the rows of the Kronecker product of decoder' decoder and their own.
  Vector sum_linearizations(const Array& sums) const {
    const int rank = model_.rank(), source_rank = decoder_.columns();
    Vector totals(get_linearization_size(rank * source_rank));
    const Linearization total{totals.data(), rank * source_rank};
    total.information() = sum_columns(select_column(sums, 0))[0];
    Matrix::Map(total.gradient(), source_rank, rank) =
        compute_gram(decoder_, compute_rows(SelectColumns{1}, sums, rank, sums));
    for (int a = 0, column = 1 + rank; a < rank; ++a) {
      for (int b = 0; b <= a; ++b) {
        const Matrix gram = compute_gram(decoder_, decoder_, select_column(sums, column++));
        for (int i = 0; i < source_rank; ++i) {
          for (int j = 0; j < source_rank; ++j) {
            const int first = i * rank + a, second = j * rank + b;
            total.hessian(std::max(first, second), std::min(first, second)) = gram(i, j);
          }
        }
      }
    }
    return totals;
  }

  Data& data_;
  const Array decoder_;
  Model model_;
};

// A path through the layer, divided at the layer's mixing matrix.
struct DividedPath {
  const GraphPath& path;
  std::span<const MixingRows> below, above;
  int first_row;

  bool has_same_start(const DividedPath& other) const {
    return path.loadings == other.path.loadings && std::ranges::equal(below, other.below);
  }
  bool has_same_end(const DividedPath& other) const { return std::ranges::equal(above, other.above); }
};

}  // namespace

void update_mixing(GraphModel& graph, int layer, std::span<GraphTerm* const> terms,
                   const UpdateOptions& options) {
  Matrix& mixing = graph.mixings.at(layer);
  const int rank = int(mixing.cols()), source_rank = int(mixing.rows());
  Backend& backend = terms.front()->objective().backend();
  const Array x = Array::upload(backend, {kRows, 1}, rank * source_rank, mixing.data());
  const Vector ones = Vector::Ones(x.columns());
  std::deque<MixingData> data;
  std::vector<Term> summands;
  for (const GraphTerm* term : terms) {
    std::vector<DividedPath> divided;
    std::vector<GraphPath> remaining;
    for (const GraphPath& path : term->options().paths) {
      const auto rows = std::ranges::find(path.mixings, layer, &MixingRows::layer);
      if (rows == path.mixings.end()) {
        remaining.push_back(path);
      } else {
        divided.push_back({path, {path.mixings.begin(), rows}, {rows + 1, path.mixings.end()}, rows->first});
      }
    }
    // A term has every combination of a start and an end.
    Array decoder, scores;
    for (const DividedPath& part : divided) {
      if (part.has_same_end(divided.front())) {
        const Array source = graph.compute_decoder(part.path.loadings, part.below);
        Array padded = fill_array(backend, source.dimension(), source_rank, 0);
        map_rows(AssignColumns{part.first_row}, padded, source);
        decoder = add_arrays(std::move(decoder), std::move(padded));
      }
      if (part.has_same_start(divided.front()))
        scores = add_arrays(std::move(scores), graph.propagate_scores(rank, part.above, part.path.layer));
    }
    Model model = term->build_model(graph, kRows, transform(decoder, mixing), std::move(scores), remaining);
    const Term summand = term->get_term(kRows, model);
    summands.push_back({data.emplace_back(summand.data, std::move(decoder), std::move(model)),
                        summand.config,
                        kRows,
                        {{x, x}, to_span(ones), {}, {}, {}},
                        summand.weight / terms.front()->options().weight});
  }
  const Array solution(backend, x.dimension(), x.columns());
  run_split_update(summands, options, {}, solution);
  backend.read_row(solution, 0, mixing.data());
}

}  // namespace rml
