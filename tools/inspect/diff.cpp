#include "diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "files.hpp"
#include "ranking.hpp"

namespace weft::inspect {
namespace {

auto key_of(const Tree& tree) { return std::pair(tree.driver, tree.guest); }
auto key_of(const Finding& finding) {
  return std::pair(finding.title, finding.source.file.substr(finding.source.file.rfind('/') + 1));
}

/// Merges the entries of one run that share a key, such as a tree and its successor. The hottest
/// of them stands for the rest, and gets the time of all.
template <class T>
std::vector<Change<T>> match(const std::vector<T>& before, const std::vector<T>& after) {
  std::map<std::pair<std::string, std::string>, Change<T>> matched;
  for (const auto& [all, side] :
       {std::pair(&before, &Change<T>::before), std::pair(&after, &Change<T>::after)}) {
    for (const T& each : *all) {
      if (std::optional<T>& sum = matched[key_of(each)].*side) {
        sum->seconds += each.seconds;
      } else {
        sum = each;
      }
    }
  }
  std::vector<Change<T>> changes;
  changes.reserve(matched.size());
  for (auto& [key, change] : matched) {
    changes.push_back(std::move(change));
  }
  sort_largest_first(changes, [](const Change<T>& each) { return std::abs(each.seconds()); });
  return changes;
}

Span change_span(double seconds) {
  return {(seconds > 0 ? "+" : "") + duration_text(seconds), seconds > 0   ? Style::Bad
                                                             : seconds < 0 ? Style::Good
                                                                           : Style::Plain};
}

template <class T>
Row times_of(const Change<T>& change) {
  return {change.before ? duration_text(change.before->seconds) : "-",
          change.after ? duration_text(change.after->seconds) : "-", change_span(change.seconds())};
}

template <class Count>
std::string counts_of(const Change<Tree>& change, Count Tree::* count) {
  const std::string before = change.before ? count_text(*change.before.*count) : "-";
  const std::string after = change.after ? count_text(*change.after.*count) : "-";
  return before == after ? before : fmt::format("{} -> {}", before, after);
}

std::uint64_t total_of(const std::vector<Setback>& setbacks) {
  std::uint64_t total = 0;
  for (const Setback& each : setbacks) {
    total += each.count;
  }
  return total;
}

void print_totals(const Summary& before, const Summary& after, const Terminal& out) {
  std::vector<Row> rows{{"", "before", "after", "change"}};
  const auto add_time = [&](std::string_view name, double first, double second) {
    if (first > 0 || second > 0) {
      rows.push_back(
          {name, duration_text(first), duration_text(second), change_span(second - first)});
    }
  };
  const auto add_count = [&](std::string_view name, std::uint64_t first, std::uint64_t second) {
    rows.push_back(
        {name, count_text(first), count_text(second),
         first == second ? "" : fmt::format("{:+}", static_cast<std::int64_t>(second - first))});
  };
  add_time("the guest's thread", before.seconds, after.seconds);
  for (std::size_t index = 0; index < activity_names.size(); ++index) {
    add_time(fmt::format("  {}", activity_names.at(index).label), before.split.at(index),
             after.split.at(index));
  }
  add_time("compiling tier 1", before.tier1.seconds, after.tier1.seconds);
  add_time("compiling tier 2", before.tier2.seconds, after.tier2.seconds);
  add_count("trees", before.trees.size(), after.trees.size());
  add_count("bridges", before.bridges, after.bridges);
  add_count("tracelets", before.tracelets, after.tracelets);
  add_count("exits", before.exits, after.exits);
  add_count("aborts", total_of(before.aborts), total_of(after.aborts));
  add_count("invalidations", total_of(before.invalidations), total_of(after.invalidations));
  out.table("<>>>", std::move(rows));
}

}  // namespace

Difference compare(const Log& before, const Log& after) {
  Difference difference{
      summarize(before), summarize(after), {}, match(diagnose(before), diagnose(after))};
  difference.trees = match(difference.before.trees, difference.after.trees);
  return difference;
}

void print_difference(const Difference& difference, std::size_t top, const Terminal& out) {
  print_totals(difference.before, difference.after, out);
  std::vector<Row> rows{{"before", "after", "change", "tier", "bridges", "operations", "guest"}};
  for (const Change<Tree>& tree :
       std::span(difference.trees).first(std::min(top, difference.trees.size()))) {
    Row& row = rows.emplace_back(times_of(tree));
    row.insert(row.end(), {counts_of(tree, &Tree::tier),
                           counts_of(tree, &Tree::bridges),
                           counts_of(tree, &Tree::operations),
                           {tree.either().guest, Style::Guest}});
  }
  if (rows.size() > 1) {
    out.heading("Trees");
    out.table(">>>>>><", rows);
  }
  rows = {{"before", "after", "change", "", "finding", "at"}};
  for (const Change<Finding>& finding :
       std::span(difference.findings).first(std::min(top, difference.findings.size()))) {
    Row& row = rows.emplace_back(times_of(finding));
    row.insert(row.end(), {!finding.after    ? "gone"
                           : !finding.before ? "new"
                                             : "",
                           finding.either().title,
                           {source_line_text(finding.either().source), Style::Source}});
  }
  if (rows.size() > 1) {
    out.heading("Findings");
    out.table(">>><<<", rows);
  }
}

}  // namespace weft::inspect
