#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "formats/document/figure.hpp"

// A page as plain data. Every string is plain text, and each format does its own escaping.
namespace gpubench {

// It adds colour, so the text must say as much without it.
enum class Tone : std::uint8_t { plain, good, bad, caution, neutral };

struct Heading {
  std::string text{};
  bool minor = false;  // within a section
};

enum class Voice : std::uint8_t { body, lead, note, warning };

struct Paragraph {
  std::string text{};
  Voice voice = Voice::body;
};

struct List {
  std::vector<std::string> items{};
};

struct Code {
  std::vector<std::string> lines{};
  bool indented = true;  // on a terminal
};

struct Cell {
  Cell() = default;
  Cell(std::string words, Tone how = Tone::plain) : text(std::move(words)), tone(how) {}
  Cell(const char* words, Tone how = Tone::plain) : text(words), tone(how) {}

  std::string text{};
  Tone tone = Tone::plain;
};

struct Table {
  std::vector<std::string> header{};  // only a terminal takes a table with none
  std::string alignment{};            // for each column 'l', 'r', or 'w' for prose that may wrap
  // In a row with fewer cells than the header, the last runs on over the other columns.
  std::vector<std::vector<Cell>> rows{};
  std::size_t keys = 1;  // the first columns, which say what a row is of
};

using Block = std::variant<Heading, Paragraph, List, Code, Table, Figure>;
using Blocks = std::vector<Block>;

struct Document {
  std::string title{};
  std::string subtitle{};
  std::vector<Block> blocks{};
  // Reasons for doubt, for standard error. The blocks have them too.
  std::vector<std::string> warnings{};
  bool is_one_page = false;  // it is set tightly, to fit one sheet in print

  void add(Block block) { blocks.push_back(std::move(block)); }
  void append(Blocks more) {
    for (Block& block : more) add(std::move(block));
  }
  [[nodiscard]] std::vector<const Figure*> figures() const {
    std::vector<const Figure*> found;
    for (const Block& block : blocks) {
      if (const auto* figure = std::get_if<Figure>(&block)) found.push_back(figure);
    }
    return found;
  }
};

// Without the figures. Given a terminal's width, prose wraps within it, and a table that is too
// wide goes on below itself.
std::string to_text(const Blocks& blocks, std::optional<std::size_t> terminal = {});
std::string to_text(const Document& document, std::optional<std::size_t> terminal = {});

// Links each figure as FOLDER/NAME.svg, or with no folder leaves the figures out.
std::string to_markdown(const Document& document, const std::string& figure_folder = "");

// Only floats, for a paper to \input: the tables, and with a folder the figures in it. A table
// takes its caption from the heading before it and the note after it. One that is wider than a
// column spans two.
std::string to_latex(const Document& document, const std::string& figure_folder = "");

struct Page {
  std::string html{};
  std::string trouble{};  // why figures are missing from it, if any are
};

// One page that loads nothing and runs no script.
Page to_html(const Document& document);

}  // namespace gpubench
