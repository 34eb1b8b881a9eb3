#pragma once

#include "compat/kernel_options.hpp"
#include "cpu/kernels/major_reader.hpp"
#include "cpu/kernels/pivoting.hpp"
#include "cpu/simd/math.hpp"
#include "losses/registry.hpp"

namespace rml::RML_ISA {

template <class T>
RML_INLINE Vec<T> compute_r_dropout_probability(Family family, Vec<T> mu, Vec<T> dispersion, Vec<T> dropout) {
  const Vec<T> term =
      family == kFamily<NegativeBinomial> ? dispersion * log1p_of(mu / dispersion) : mu / (dispersion + T(1));
  return dropout / fma(T(1) - dropout, exp_of(-term), dropout);
}

template <class T>
class RUpdate {
 public:
  RUpdate(const KernelArguments<T>& args, const Block<T>& block, Arena& arena)
      : args_(args),
        block_(block),
        options_(*static_cast<const compat::Update*>(args.options)),
        rank_(options_.imputes ? args.rank / 2 : args.rank),
        reader_(args, block, 4096, arena),
        hessian_(rank_, arena),
        point_(rank_, arena),
        solver_(rank_, arena),
        x_(allocate<T>(arena, lanes * args.rank)),
        weighted_(allocate<T>(arena, reader_.get_max_packets() * lanes)),
        rhs_(allocate<double>(arena, args.padded_rank)),
        factors_(allocate<int>(arena, rank_)),
        row_gram_(args.rows, args.minor_count, rank_, args.padded_rank, arena),
        implicit_indices_(allocate<int32_t>(arena, args.minor_count)) {
    for (int a = 0; a < rank_; ++a) factors_[a] = a;
    for (int next = 0; next < block.count;) next = update_batch(next);
  }

 private:
  using V = Vec<T>;
  static constexpr int lanes = kLanes<T>;

  T* get_coefficients(int lane) const { return x_ + lane * args_.rank; }
  // An implicit zero has weight 1 for every loss.
  bool has_implicit_zeros() const {
    return block_.layout == Layout::implicit_zero && !args_.config.densifies;
  }

  void add_implicit_gram(int l, int lane) const {
    int64_t count = 0, e = block_.start[l];
    for (int32_t minor = 0; minor < args_.minor_count; ++minor) {
      const bool is_stored = e < block_.start[l + 1] && block_.index[e] == minor;
      implicit_indices_[count] = minor;
      count += !is_stored, e += is_stored;
    }
    row_gram_(
        count, [rows = implicit_indices_](int64_t n) { return rows[n]; },
        [&](int a, int b, T partial_sum) { hessian_(a, b, lane) += partial_sum; });
  }

  int update_batch(int next) {
    reader_.restart();
    int count = 0;
    for (; count < lanes && next < block_.count && reader_.fits(next); ++count, ++next) {
      MajorVector<T>& major_vector = major_vectors_[count] = reader_.read(next);
      load_coefficients(args_, major_vector.index, get_coefficients(count));
      major_vector.tile.rank = rank_;
      if (options_.imputes) impute(major_vector, get_coefficients(count));
      if (options_.starts_at_zero) clear(get_coefficients(count), rank_);
      pending_[count] = true;
    }
    for (int pass = 0; pass < args_.config.update.max_newton_steps && reweight_and_solve(count);) ++pass;
    for (int lane = 0; lane < count; ++lane) {
      for (int a = 0; a < args_.rank; ++a)
        args_.solution[major_vectors_[lane].index * args_.rank + a] = get_coefficients(lane)[a];
    }
    return next;
  }

  void impute(MajorVector<T>& major_vector, const T* x) const {
    Entries<T>& entries = major_vector.entries;
    project(Tile<T>{major_vector.tile.data + rank_ * lanes, rank_, major_vector.tile.stride}, entries.packets,
            x + rank_, entries.mu);
    for (int64_t p = 0; p < entries.packets; ++p) {
      const V y = load(entries.y, p), mu = max(load(entries.mu, p), V(1e-10));
      const V dispersion = max(major_vector.tile.at(p, 2 * rank_) * x[2 * rank_], V(1e-10));
      store(
          entries.curvature, p,
          select(y == T(0),
                 compute_r_dropout_probability(args_.config.family, mu, dispersion, entries.dropout[p]) * mu,
                 y));
    }
    entries.y = entries.curvature;
  }

  RML_INLINE V compute_weight(V y, V mu, V size) const {
    const V positive = max(mu, V(1e-15)), max_weight(1e6);
    const auto inverse_power = [&](V power) { return exp_of(min(-power * log_of(positive), V(14))); };
    V weight(1);
    if (args_.config.family == kFamily<GeneralizedPoisson>) {
      weight = options_.validates ? inverse_power(select(positive < T(0.999), positive + T(1), V(2)))
                                  : T(1) / max(mu, V(1e-4));
    } else if (args_.config.family == kFamily<NegativeBinomial>) {
      const V r = options_.validates ? V(1e-10) : max(size, V(1e-10));
      weight = r / (positive * (r + positive));
    } else if (args_.config.family == kFamily<Tweedie>) {
      weight = inverse_power(V(args_.config.power));
    }
    weight = min(weight, max_weight);
    if (options_.huber_delta > 0) {
      const V delta(options_.huber_delta);
      weight *= delta / max(abs(y - mu) * sqrt(max(weight, V(1e-15))), delta);
    }
    return where(y == y, weight);
  }

  void fill_lane(int lane) {
    const auto& [number, tile, entries] = major_vectors_[lane];
    project(tile, entries.packets, get_coefficients(lane), entries.mu);
    T* const weights = entries.mu;
    // Subtracting most of the full Gram matrix would leave rounding error that dominates small weights.
    const int l = static_cast<int>(number - block_.first);
    const bool adds_full_gram = has_implicit_zeros() && 2 * reader_.get_entry_count(l) <= args_.minor_count;
    if (has_implicit_zeros() && !adds_full_gram) add_implicit_gram(l, lane);
    for (int64_t p = 0; p < entries.packets; ++p) {
      const V y = load(entries.y, p), omega = compute_weight(y, load(entries.mu, p), entries.dispersion[p]);
      store(weighted_, p, where(y == y, omega * y));
      store(weights, p, omega - T(adds_full_gram));
    }
    clear(rhs_, args_.padded_rank);
    add_weighted_sums<1>(tile, entries.packets, &weighted_, &rhs_);
    const LaneHessian<T> hessian = hessian_;
    add_gram(
        tile, entries.packets, factors_, rank_, [&](int64_t p) { return load(weights, p); },
        [&](int a, int b, T partial_sum) { hessian(a, b, lane) += partial_sum; });
    const UpdateOptions& update_options = args_.config.update;
    for (int a = 0; a < rank_; ++a) {
      for (int b = 0; b <= a; ++b) {
        hessian(a, b, lane) += (adds_full_gram ? args_.gram[a * rank_ + b] : 0) +
                               (args_.penalties.gram ? args_.penalties.gram[a * args_.rank + b] : 0);
      }
      point_.x[a * lanes + lane] = get_coefficients(lane)[a];
      point_.gradient[a * lanes + lane] =
          update_options.l1 * (options_.scales_l1 ? hessian(a, a, lane) : 1) - rhs_[a];
    }
  }

  // Returns whether any lane has not converged.
  bool reweight_and_solve(int count) {
    hessian_.reset();
    point_.reset();
    for (int lane = 0; lane < count; ++lane) {
      if (pending_[lane]) fill_lane(lane);
    }
    hessian_.mirror_lower_triangle(rank_);
    if (!options_.has_stale_residual) add_product(hessian_, rank_, point_.x, point_.gradient);
    solver_.solve(hessian_, point_, args_.config.update.solver);
    bool any_pending = false;
    for (int lane = 0; lane < count; ++lane) {
      if (!pending_[lane]) continue;
      T change = 0;
      for (int a = 0; a < rank_; ++a) {
        T &x = get_coefficients(lane)[a], next = point_.x[a * lanes + lane];
        change = max_value(change, abs_value(next - x) / (abs_value(x) + T(1e-12)));
        x = next;
      }
      any_pending |= pending_[lane] = change >= args_.config.update.newton_tolerance;
    }
    return any_pending;
  }

  const KernelArguments<T>& args_;
  const Block<T>& block_;
  const compat::Update& options_;
  const int rank_;
  MajorReader<T> reader_;
  LaneHessian<T> hessian_;
  Point<T> point_;
  QuadraticSolver<T> solver_;
  MajorVector<T> major_vectors_[lanes];
  bool pending_[lanes];
  T *x_, *weighted_;
  double* rhs_;
  int* factors_;
  RowGram<T> row_gram_;
  int32_t* implicit_indices_;
};

}  // namespace rml::RML_ISA
