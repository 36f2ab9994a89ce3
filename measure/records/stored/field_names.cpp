#include "measure/records/stored/field_names.hpp"

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "measure/records/files/columns.hpp"

namespace gpubench {
namespace {

class Vocabulary {
 public:
  explicit Vocabulary(std::string_view words) {
    for (std::string& word : split(words, ' ')) words_.insert(std::move(word));
  }
  bool operator()(const std::string& word) const { return words_.contains(word); }

 private:
  std::set<std::string> words_;
};

bool is_password_word(const std::string& word) {
  static const Vocabulary has(
      "password passwords passwd pass pwd pw passphrase passwordhash passhash pwhash userpassword "
      "sambantpassword passwort kennwort wachtwoord senha");
  return has(word);
}

bool is_hash_word(const std::string& word) {
  static const Vocabulary has(
      "hash hashes hashed digest encrypted crypted crypt stored md5 sha1 sha256 sha512 old legacy");
  return has(word);
}

}  // namespace

bool names_password(std::string_view name) {
  constexpr std::size_t longest = 200;
  const std::vector<std::string> words = words_of(name.substr(name.rfind('.') + 1, longest));
  if (words.empty() || !(is_password_word(words.back()) || is_hash_word(words.back())))
    return false;
  return std::ranges::any_of(words, is_password_word) ||
         std::ranges::all_of(
             words, [](const std::string& word) { return word == "user" || is_hash_word(word); });
}

bool names_account_field(std::string_view name) {
  static const Vocabulary has(
      "id uid user username login name email mail account credential credentials secret token "
      "kdf pin note notes");
  return name.find('@') == std::string_view::npos &&
         std::ranges::any_of(words_of(name), [](const std::string& word) {
           return has(word) || is_password_word(word) || is_hash_word(word);
         });
}

}  // namespace gpubench
