#include "io/import/device_roles.h"

#include <algorithm>

#include "io/formats/words.h"

namespace afield {
namespace {

bool HasWordAmong(const Channel& channel, std::string_view list) {
  const std::vector<std::string> words = WordsOf(channel.device);
  return std::any_of(words.begin(), words.end(), [list](const std::string& word) {
    return IsAmong(std::string_view(word).substr(0, word.find_last_not_of("0123456789") + 1), list);
  });
}

// Empty if the name suggests none.
std::string_view PartByName(const Channel& channel) {
  // A robot's frames are full of left wheels and right cameras.
  if (channel.rank > 0 && HasWordAmong(channel, "wheel camera caster")) return "";
  if (!HasWordAmong(channel, "center centre") &&
      HasWordAmong(channel,
                   "foot toe heel ankle knee shin leg thigh hip shoulder arm upperarm forearm "
                   "elbow finger thumb index middle ring pinky eye"))
    return "";
  if (HasWordAmong(channel, "left lefthand lhand l")) return "hand";
  if (HasWordAmong(channel, "right righthand rhand r gun weapon")) return "gun";
  // The last two are the forehead's markers in Plug-in Gait.
  if (HasWordAmong(channel, "head hmd headset lfhd rfhd")) return "head";
  if (HasWordAmong(channel, "center centre") && HasWordAmong(channel, "eye")) return "head";
  if (HasWordAmong(channel, "hand")) return "hand";
  return HasWordAmong(channel, "wand controller") ? "gun" : "";
}

// Of several choices that name the device, one that spells it whole wins.
const RoleChoice* ChoiceFor(const Channel& channel, const std::vector<RoleChoice>& choices) {
  const RoleChoice* found = nullptr;
  for (const RoleChoice& choice : choices) {
    if (IsSameTopic(Lowered(choice.name), Lowered(channel.device))) return &choice;
    if (found == nullptr && NamesDevice(choice.name, channel)) found = &choice;
  }
  return found;
}

class RoleAssigner {
 public:
  RoleAssigner(std::span<Device> devices, const FileSettings& settings)
      : devices_(devices), settings_(settings), main_(settings.role.value_or(Role{})) {}

  void Assign(std::span<const std::string> game_parts) {
    for (Device& device : devices_) {
      if (!device.role && !TakeUsersChoice(device)) open_.push_back(&device);
    }
    std::stable_sort(open_.begin(), open_.end(), [](const Device* a, const Device* b) {
      return std::pair(a->channel.rank, !a->channel.device.empty()) <
             std::pair(b->channel.rank, !b->channel.device.empty());
    });
    if (settings_.role && open_.size() == 1 && IsOnlyDevice(*open_.front())) {
      open_.front()->role = main_;
      return;
    }
    for (Device* device : open_) device->role = StatedRole(*device);
    for (Device* device : open_) AssignGamePart(*device, game_parts, true);
    for (Device* device : open_) AssignGamePart(*device, game_parts, false);
    for (Device* device : open_) AssignByName(*device);
    for (Device* device : open_) AssignByPlace(*device);
  }

 private:
  bool IsOnlyDevice(const Device& only) const {
    return std::all_of(devices_.begin(), devices_.end(),
                       [&only](const Device& device) { return &device == &only || !device.role; });
  }

  // Returns whether the user has settled it.
  bool TakeUsersChoice(Device& device) const {
    const RoleChoice* mapping = ChoiceFor(device.channel, settings_.map);
    const RoleChoice* topic = ChoiceFor(device.channel, settings_.topics);
    const RoleChoice* choice = mapping != nullptr ? mapping : topic;
    if (choice == nullptr) return !settings_.topics.empty() && !device.channel.topic.empty();
    if (choice->role) device.role = OfPlayer(*choice->role);
    return choice->role || choice->left_out;
  }

  Role OfPlayer(Role role) const {
    if (role.player == 1) role.player = main_.player;
    return role;
  }

  std::optional<Role> StatedRole(const Device& device) const {
    if (!device.channel.role) return std::nullopt;
    return *device.channel.role == Role{} ? main_ : OfPlayer(*device.channel.role);
  }

  // Gives it the role, unless another device already measures the same for that role.
  bool Offer(Device& device, const Role& role) {
    const KindSet motion = KindsOf<GnssFix, PoseSample, OrientationSample, ImuSample>();
    const KindSet contested = (device.kinds & motion).any() ? device.kinds & motion : device.kinds;
    const bool taken = std::any_of(devices_.begin(), devices_.end(), [&](const Device& other) {
      return other.role == role && (other.kinds & contested).any();
    });
    if (!taken) device.role = role;
    return !taken;
  }

  // By its whole name, or by that with the word for a tracked thing: "LeftController" is "left".
  void AssignGamePart(Device& device, std::span<const std::string> parts, bool whole) {
    std::vector<std::string> words = WordsOf(device.channel.device);
    std::erase_if(words, [whole](const std::string& word) {
      return !whole && IsAmong(word, "hand controller tracker anchor pose tf");
    });
    for (const std::string& part : parts) {
      if (!device.role && WordsOf(part) == words) Offer(device, {main_.player, part});
    }
  }

  void AssignByName(Device& device) {
    const std::string_view part = PartByName(device.channel);
    if (device.role || part.empty()) return;
    if (part == "head") {
      has_named_head_ = Offer(device, main_) || has_named_head_;
    } else if (!Offer(device, {main_.player, std::string(part)})) {
      // So that --map left=gun swaps the hands.
      Offer(device, {main_.player, part == "gun" ? "hand" : "gun"});
    }
  }

  void AssignByPlace(Device& device) {
    if (device.role || !PartByName(device.channel).empty()) return;
    const Role gun{main_.player, "gun"};
    if ((device.kinds & ~KindsOf<ButtonEdge, AxesSample>()).none()) {
      Offer(device, gun);
      return;
    }
    // Among a table's many markers or bodies, the order says nothing.
    const bool is_one_of_many = device.channel.topic.empty() && !device.channel.device.empty() &&
                                std::ranges::count_if(devices_, [](const Device& other) {
                                  return (other.kinds & KindsOf<PoseSample>()).any();
                                }) > 3;
    // Whoever has given roles has given all that they want.
    if (is_one_of_many && (!settings_.map.empty() || has_named_head_)) return;
    if (Offer(device, main_)) {
      device.is_guess = is_one_of_many;
      return;
    }
    if (has_named_head_ && device.channel.topic.empty()) return;
    // Beside unnamed columns, or unasked in a bag, a second pose is more likely an estimate of the
    // first than another thing.
    const bool is_peer = device.channel.topic.empty()
                             ? !open_.front()->channel.device.empty()
                             : !settings_.topics.empty() && device.channel.rank == 0;
    if (is_peer && (device.kinds & KindsOf<PoseSample, OrientationSample, ImuSample>()).any()) {
      device.is_guess = Offer(device, gun) || Offer(device, {main_.player, "hand"});
    }
  }

  std::span<Device> devices_;
  const FileSettings& settings_;
  Role main_;
  bool has_named_head_ = false;
  std::vector<Device*> open_;  // Those that the user left to us, the likeliest head first.
};

}  // namespace

bool IsSameTopic(std::string_view name, std::string_view topic) {
  return name == topic || (topic.starts_with('/') && name == topic.substr(1));
}

bool NamesDevice(std::string_view name, const Channel& channel) {
  if (IsSameTopic(Lowered(name), Lowered(channel.device))) return true;
  if (channel.topic.empty() && !WordsOf(name).empty() &&
      WordsOf(Lowered(name)) == WordsOf(channel.device))
    return true;
  if (!channel.topic.empty()) {
    return IsSameTopic(name, channel.topic) ||
           channel.device == channel.topic + "/" + std::string(name);
  }
  const std::string word = Lowered(name);
  if (channel.role) return word == channel.role->part && channel.role->player == 1;
  return IsAmong(word, "left right head") && HasWordAmong(channel, word + " " + word + "hand");
}

bool AnyNames(const std::vector<RoleChoice>& choices, const Channel& channel) {
  return ChoiceFor(channel, choices) != nullptr;
}

void AssignRoles(std::span<Device> devices, const FileSettings& settings,
                 std::span<const std::string> game_parts) {
  RoleAssigner(devices, settings).Assign(game_parts);
}

}  // namespace afield
