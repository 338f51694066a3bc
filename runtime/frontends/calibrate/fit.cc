#include "runtime/frontends/calibrate/fit.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <map>
#include <numeric>
#include <thread>

#include "runtime/frontends/calibrate/row_model.h"

namespace belay::frontends::calibrate {
namespace {

// These are spreads of logarithms: of a launch's error, of a pipe's error, and of a constant about its starting value.
constexpr double kTimeSpread = 0.08, kPipeSpread = 0.3, kConstantSpread = 0.8;
/// A pipe that is busy for less than this share of its launch tells too little.
constexpr double kLeastPipeShare = 0.05;
/// In units of the spread.
constexpr double kOutlierError = 4;
constexpr int kMostSteps = 12;
constexpr double kLongestStep = 0.7, kLeastProgress = 0.01;

template <typename Action>
void InParallel(size_t count, Action action) {
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (size_t i = next++; i < count; i = next++) action(i);
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

/// One measured time against the model, in units of its spread.
struct Residual {
  size_t row;
  double weight, error;
  Point slopes;
};

/// Grows like the square at first, then in proportion, and at last like the logarithm. So a row that the model cannot
/// explain hardly pulls.
double Loss(double error) { return 2 * kOutlierError * std::log1p((std::hypot(1.0, error) - 1) / kOutlierError); }

/// The weight with which a square has the slope of Loss at this error.
double WeightOf(double error) {
  const double size = std::hypot(1.0, error);
  return 1 / (size * (1 + (size - 1) / kOutlierError));
}

/// Gives the x for which `matrix` times x is `right`. The matrix is positive definite, so elimination needs no pivots.
Point SolveLinearSystem(std::vector<Point> matrix, Point right) {
  for (size_t pivot = 0; pivot < kConstantCount; ++pivot) {
    for (size_t row = 0; row < kConstantCount; ++row) {
      if (row == pivot) continue;
      const double multiple = matrix[row][pivot] / matrix[pivot][pivot];
      for (size_t column = pivot; column < kConstantCount; ++column)
        matrix[row][column] -= multiple * matrix[pivot][column];
      right[row] -= multiple * right[pivot];
    }
  }
  for (size_t row = 0; row < kConstantCount; ++row) right[row] /= matrix[row][row];
  return right;
}

class Fitter {
 public:
  Fitter(std::span<const Measurement* const> rows, const Point& start) : start_(start), point_(start) {
    for (const Measurement* row : rows) {
      models_.emplace_back(*row);
      ++rows_of_program_[row->program];
    }
  }

  Fit Run() && {
    Linearise();
    for (int step = 0; step < kMostSteps && Improve(); ++step) Linearise();
    std::map<std::string, Point> without;
    for (const auto& [program, count] : rows_of_program_) without[program] = Solve(0, &program);
    Fit fit = {CostsAt(point_), std::vector<Estimate>(models_.size())};
    InParallel(models_.size(), [&](size_t i) {
      const RowModel& model = models_[i];
      fit.estimates[i] = {&model.row(), at_point_[i].times[0], model.TimeWhole(without.at(model.row().program))[0]};
    });
    return fit;
  }

 private:
  void Linearise() {
    at_point_.resize(models_.size());
    InParallel(models_.size(), [&](size_t i) {
      models_[i].Anchor(point_);
      at_point_[i] = models_[i].Linearise(point_);
    });
  }

  std::vector<Residual> ResidualsOf(const std::vector<Linearisation>& rows) const {
    std::vector<Residual> residuals;
    for (size_t row = 0; row < rows.size(); ++row) {
      const Measurement& measured = models_[row].row();
      // Many rows of one program say less than as many of several.
      const double weight = 1 / std::sqrt(rows_of_program_.at(measured.program));
      for (size_t i = 0; i < measured.times.size(); ++i) {
        if (measured.times[i] < kLeastPipeShare * measured.us() || rows[row].times[i] == 0) continue;
        const double spread = i == 0 ? kTimeSpread : kPipeSpread;
        residuals.push_back(
            {row, weight, std::log(rows[row].times[i] / measured.times[i]) / spread, rows[row].slopes[i]});
        for (double& slope : residuals.back().slopes) slope /= spread;
      }
    }
    return residuals;
  }

  double LossAt(const Point& point, const std::vector<Linearisation>& rows) const {
    double loss = 0;
    for (const Residual& residual : ResidualsOf(rows)) loss += residual.weight * Loss(residual.error);
    for (size_t i = 0; i < kConstantCount; ++i) loss += std::pow((point[i] - start_[i]) / kConstantSpread, 2);
    return loss;
  }

  /// The best point if the model were linear about the present one, by reweighted least squares. `damping` shortens the
  /// step.
  Point Solve(double damping, const std::string* left_out = nullptr) const {
    constexpr int kReweightings = 20;
    constexpr double kPull = 1 / (kConstantSpread * kConstantSpread);
    std::vector<Residual> residuals = ResidualsOf(at_point_);
    std::erase_if(residuals, [&](const Residual& each) {
      return left_out != nullptr && models_[each.row].row().program == *left_out;
    });
    Point step = {};
    for (int round = 0; round < kReweightings; ++round) {
      std::vector<Point> normal(kConstantCount);
      Point descent = {};
      for (size_t i = 0; i < kConstantCount; ++i) {
        normal[i][i] = kPull + damping;
        descent[i] = kPull * (start_[i] - point_[i]);
      }
      for (const auto& [row, weight, error, slopes] : residuals) {
        const double robust = weight * WeightOf(std::inner_product(slopes.begin(), slopes.end(), step.begin(), error));
        for (size_t i = 0; i < kConstantCount; ++i) {
          if (slopes[i] == 0) continue;
          descent[i] -= robust * slopes[i] * error;
          for (size_t j = 0; j < kConstantCount; ++j) normal[i][j] += robust * slopes[i] * slopes[j];
        }
      }
      step = SolveLinearSystem(std::move(normal), descent);
    }
    Point point = point_;
    for (size_t i = 0; i < kConstantCount; ++i) point[i] += step[i];
    return point;
  }

  /// Takes the longest step that lowers the loss enough, if there is one.
  bool Improve() {
    const double before = LossAt(point_, at_point_);
    for (const double damping : {0.0, 3.0, 15.0, 75.0, 400.0}) {
      Point point = Solve(damping);
      for (size_t i = 0; i < kConstantCount; ++i)
        point[i] = std::clamp(point[i], point_[i] - kLongestStep, point_[i] + kLongestStep);
      std::vector<Linearisation> rows(models_.size());
      InParallel(models_.size(), [&](size_t i) { rows[i].times = models_[i].Approximate(point); });
      if (LossAt(point, rows) >= (1 - kLeastProgress) * before) continue;
      point_ = point;
      return true;
    }
    return false;
  }

  const Point start_;
  Point point_;
  std::vector<RowModel> models_;
  std::map<std::string, int> rows_of_program_;
  std::vector<Linearisation> at_point_;
};

}  // namespace

Fit FitCosts(std::span<const Measurement* const> rows, const detail::profile::FittedCosts& start) {
  return Fitter(rows, PointOf(start)).Run();
}

}  // namespace belay::frontends::calibrate
