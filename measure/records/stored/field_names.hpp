// What the name of a column or a key suggests. The values decide; a name only raises a doubt.
#pragma once

#include <string_view>

namespace gpubench {

// As "encrypted_password" and "hash" do, and "reset_password_token" and "commit_hash" do not.
bool names_password(std::string_view name);
// Whether it has a word that the fields of accounts have, and so is no user's name.
bool names_account_field(std::string_view name);

}  // namespace gpubench
