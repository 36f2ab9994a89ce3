#include "formats/document/document.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace gpubench {
void Document::append(std::vector<Block> more) {
  for (Block& block : more) blocks.push_back(std::move(block));
}

std::vector<const Figure*> Document::figures() const {
  std::vector<const Figure*> found;
  for (const Block& block : blocks) {
    if (const auto* figure = std::get_if<Figure>(&block)) found.push_back(figure);
  }
  return found;
}

}  // namespace gpubench
