#include "cli/saving.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "files/open_files.hpp"
#include "syntax/source.hpp"

namespace st {
namespace {

namespace fs = std::filesystem;

/// A new file beside its target, which is removed unless it takes the target's place.
class Draft {
 public:
  explicit Draft(const fs::path& target)
      : path_(target.parent_path() / ".weft-st-XXXXXX"), descriptor_(mkstemp(path_.data())) {
    check_errno(descriptor_ >= 0);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    close(descriptor_);
    if (!path_.empty()) {
      unlink(path_.c_str());
    }
  }

  /// Returns when the text is on the disk.
  void fill(std::string_view text, fs::perms permissions) const {
    while (!text.empty()) {
      const ssize_t count = write(descriptor_, text.data(), text.size());
      check_errno(count >= 0);
      text.remove_prefix(count);
    }
    fchmod(descriptor_, static_cast<mode_t>(permissions));  // Some file systems have none.
    check_errno(fsync(descriptor_) == 0);
  }

  void rename_to(const fs::path& target) {
    fs::rename(path_, target);
    path_.clear();
  }

 private:
  std::string path_;
  int descriptor_;
};

fs::perms permissions_of_new_files() {
  const mode_t mask = umask(0);
  umask(mask);
  return static_cast<fs::perms>(DEFFILEMODE & ~mask);
}

fs::path free_backup_name(const fs::path& file) {
  for (int number = 1;; ++number) {
    fs::path name = fmt::format("{}.~{}~", file.native(), number);
    if (!exists(symlink_status(name))) {
      return name;
    }
  }
}

}  // namespace

std::optional<std::string> SavedFiles::write(const std::string& path, const std::string& text) try {
  const fs::path file = weakly_canonical(fs::absolute(path));  // So that a link stays a link.
  const fs::file_status old = status(file);
  std::optional<std::string> old_text;
  if (exists(old)) {
    if (!is_regular_file(old)) {
      throw std::runtime_error("cannot write " + path + ": it is not a plain file");
    }
    check_errno(access(file.c_str(), W_OK) == 0);  // A rename would not ask.
    old_text = read_file(file);
    check_errno(old_text.has_value());
  }
  const fs::perms permissions = old_text ? old.permissions() : permissions_of_new_files();
  Draft draft(file);
  draft.fill(text, permissions);

  std::optional<std::string> backup;
  if (old_text && *old_text != text && *old_text != last_written_[file]) {
    backup = free_backup_name(file);
    Draft copy(file);
    copy.fill(*old_text, permissions);
    copy.rename_to(*backup);
  }
  draft.rename_to(file);
  last_written_[file] = text;
  return backup;
} catch (const std::system_error& error) {
  throw std::runtime_error("cannot write " + path + ": " + error.code().message());
}

}  // namespace st
