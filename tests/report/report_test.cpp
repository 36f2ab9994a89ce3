#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "commands/report/report.hpp"
#include "core/coordinate.hpp"
#include "core/text.hpp"
#include "formats/document/draw/gnuplot.hpp"
#include "formats/document/draw/scale.hpp"
#include "formats/document/format.hpp"

namespace gpubench::report {
namespace {

using testing::HasSubstr;
using testing::Not;

std::optional<double> parity(const std::vector<Coordinate>& points) {
  return parity_memory(points);
}

TEST(Parity, IsTheLastCrossingOnLogarithmicAxes) {
  EXPECT_DOUBLE_EQ(parity({{1, 4}, {16, 0.25}}).value(), 4);
  EXPECT_DOUBLE_EQ(parity({{1, 4}, {2, 1}, {4, 0.5}}).value(), 2);
  EXPECT_DOUBLE_EQ(parity({{1, 2}, {2, 0.5}, {4, 2}, {16, 0.5}}).value(), 8);
}

TEST(Parity, IsNeverExtrapolated) {
  EXPECT_FALSE(parity({}));
  EXPECT_FALSE(parity({{1, 4}, {2, 2}}));
  EXPECT_FALSE(parity({{1, 0.5}, {2, 0.25}}));
  EXPECT_FALSE(parity({{1, 2}, {2, 0.5}, {4, 2}}));
}

TEST(Scale, HoldsItsValuesWithAFewTicks) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> exponent(-12, 18);
  for (int trial = 0; trial < 4000; ++trial) {
    const Axis axis{.unit = static_cast<Unit>(trial % 6), .log = trial % 7 < 4};
    const double first = std::pow(10, exponent(random));
    const double spread = trial % 5 == 0 ? 0 : std::abs(exponent(random)) / (1 + trial % 11 * 9);
    const std::vector values{first, first * std::pow(10, spread)};
    const Scale scale = fit_scale(axis, values, 6);
    SCOPED_TRACE(trial);
    ASSERT_GT(scale.position(values[0]), 0);
    ASSERT_LT(scale.position(values[1]), 1);
    ASSERT_GE(scale.ticks.size(), 2);
    ASSERT_LE(scale.ticks.size(), 7);
  }
}

TEST(Text, KeepsWritingAndShowsWhatIsNotWriting) {
  EXPECT_EQ(printable("Müller ≥ 日本 😀"), "Müller ≥ 日本 😀");
  EXPECT_EQ(printable("a\n\x1b[2J\xc2\x9b"), R"(a\x0a\x1b[2J\xc2\x9b)");
  EXPECT_EQ(printable("\xc0\xbc\xff\xe2\x89"), R"(\xc0\xbc\xff\xe2\x89)");
  EXPECT_EQ(shortened("ééééé", 5), "ééééé");
  EXPECT_EQ(shortened("éééééé", 5), "éééé…");
}

TEST(Text, WritesValuesInTheirUnits) {
  EXPECT_EQ(format_value(999.7, Unit::rate), "1k");
  EXPECT_EQ(format_value(0.5625, Unit::share), "9/16");
  EXPECT_EQ(format_value(0.00025, Unit::seconds), "250 µs");
  EXPECT_EQ(format_value(3e20, Unit::ratio), "3e20×");
  EXPECT_EQ(format_duration(3.15576e16), "1 billion years");
  EXPECT_EQ(format_dollars(2.5), "$2.50");
  EXPECT_EQ(format_dollars(123456), "$123,000");
}

TEST(Gnuplot, ReadsBackEveryCharacterThatItIsGiven) {
  std::string all = "é`1\"2";
  for (char c = ' '; c <= '~'; ++c) all += c;
  const std::string literal = gnuplot_string(all);
  EXPECT_EQ(literal.find_first_of("`'\"@;#$\n", 1), literal.size() - 1);
  EXPECT_EQ(run_gnuplot("set print '-'\nprint " + literal + "\n"), all + "\n");
  EXPECT_THROW(run_gnuplot("no such command\n"), DrawingError);
}

TEST(Figure, ShowsTheSourceInStyleAndKey) {
  Figure figure{.name = "f",
                .y = {.log = true},
                .series = {{"a", Origin::measured, {{1, 1}, {2, 5}, {3, 0}, {4, NAN}}}}};
  const std::string measured = to_svg(figure);
  EXPECT_THAT(measured, HasSubstr("a (measured)"));
  EXPECT_THAT(measured, Not(HasSubstr("dasharray")));
  figure.series[0].origin = Origin::modelled;
  EXPECT_THAT(to_svg(figure), testing::AllOf(HasSubstr("a (modelled)"), HasSubstr("dasharray")));
  EXPECT_THAT(to_pdf(figure),
              testing::AllOf(testing::StartsWith("%PDF"), Not(HasSubstr("CreationDate"))));
  figure.name = "../f";
  EXPECT_THROW(to_svg(figure), std::invalid_argument);
}

TEST(Markdown, LetsNoTextStartABlock) {
  const Document document{.title = "t",
                          .blocks = {Paragraph{"- a"}, Paragraph{"12. b"}, Paragraph{"    # c"},
                                     Paragraph{"1.5 d"}, Code{{"```", "<b>"}}}};
  EXPECT_EQ(to_markdown(document),
            "# t\n\n\\- a\n\n12\\. b\n\n\\# c\n\n1.5 d\n\n````\n```\n<b>\n````\n");
}

}  // namespace
}  // namespace gpubench::report
