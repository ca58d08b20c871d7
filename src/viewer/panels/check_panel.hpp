#pragma once

#include "analysis/check/checker.hpp"
#include "viewer/context.hpp"
#include "viewer/latest_job.hpp"

namespace kerf::viewer {

/// `kerf check` in the window.
class CheckPanel {
 public:
  explicit CheckPanel(std::function<void()> wake) : job_(run, std::move(wake)) {}

  /// Follows the model while the check is on. Call it once a frame. Returns whether there is something new to show.
  bool update(const ViewerContext& context);
  /// The latest report, which may be of an earlier version of the model. Null if there is none, or the check is off.
  [[nodiscard]] const CheckReport* report() const {
    return outcome_ && outcome_->result ? &outcome_->result->report : nullptr;
  }
  /// That of the finding that was last clicked.
  [[nodiscard]] const std::optional<CheckReport::Point>& visited_place() const { return visited_; }

  void draw(const ViewerContext& context);

 private:
  struct Request {
    NodePtr tree;
    bool is_model = false;
    double millimeters_per_unit = 1;
    double wall = CheckOptions().wall, overhang = CheckOptions().overhang, bridge = CheckOptions().bridge;
    std::vector<std::string> parts;
    bool operator==(const Request&) const = default;
  };
  struct Result {
    CheckReport report;
    std::shared_ptr<const SurfaceMap> walls, overhangs;
    std::vector<std::string> part_candidates;
  };
  /// A row of a list of findings.
  struct Row {
    std::string what, figure;
    CheckReport::Place place;
  };
  /// How a click on one shows it.
  enum class Visit { cut, cut_wall, from_below, outside };

  static Result run(const Request& request, const std::stop_token& stop);

  void draw_report(const CheckReport& report, const ViewerContext& context);
  /// `passed` is said if there are no rows.
  void draw_findings(const std::string& title, const std::string& passed, std::uint32_t color,
                     const std::vector<Row>& rows, Visit visit, const ViewerContext& context);
  void draw_part_choice(const ViewerContext& context) const;
  void draw_limits(const ViewerContext& context);

  LatestJob<Request, Result> job_;
  Request request_;
  std::shared_ptr<const LatestJob<Request, Result>::Outcome> outcome_;
  std::optional<CheckReport::Point> visited_;
  double density_ = 1.24;  ///< Of PLA, in g/cm³.
};

}  // namespace kerf::viewer
