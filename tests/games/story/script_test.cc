// Mistakes in a story.
#include "tests/games/story/rehearsal.h"

namespace afield {
namespace {

std::string RefusalOf(const std::string& level) {
  try {
    const TestWorld world(StoryGame(), level);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "accepted";
}

void ExpectRefusal(const Sketch& sketch, const std::string& place, const std::string& remedy) {
  EXPECT_THAT(RefusalOf(sketch.Json()),
              testing::AllOf(testing::HasSubstr(place + ":"), testing::HasSubstr(remedy)));
}

TEST(Script, AMistakeInAStepIsPlacedAndARemedyGiven) {
  struct Case {
    const char* step;
    const char* key;
    const char* remedy;
  };
  for (const Case& c : std::initializer_list<Case>{
           {R"("bbo")", "", R"(Did you mean "bob")"},
           {"7", "", "Give a task's name"},
           {R"({"action": "tkae", "prop": "key"})", ".action", R"(Did you mean "take")"},
           {R"({"action": "take", "prop": "keys"})", ".prop", R"(Did you mean "key")"},
           {R"({"action": "take", "porp": "key"})", ".porp", R"(Did you mean "prop")"},
           {R"({"action": "put", "prop": "key"})", ".at", "is missing"},
           {R"({"action": "say"})", ".lines", "Add a list"},
           {R"({"action": "say", "lines": "Hello"})", ".lines", "must be a list"},
           {R"({"action": "say", "lines": [""]})", ".lines[0]", "Give it some text"},
           {R"({"action": "wait", "for_s": -1})", ".for_s", "from 0 to 3600"},
           {R"({"action": "wait", "until": ["rde"]})", ".until[0]", R"(Did you mean "red")"},
           {R"({"action": "wait", "until": [true]})", ".until[0]", "Give a fact's name"},
           {R"({"action": "wait", "until": [{"not": {"prop": "key", "at": "sfae"}}]})",
            ".until[0].not.at", R"(Did you mean "safe")"},
           {R"({"action": "wait", "set": ["red"], "clear": ["red"]})", ".clear[0]", "Keep one"}}) {
    ExpectRefusal({Only(c.step)}, Cat("settings.tasks.ann[0].do[0]", c.key), c.remedy);
  }
}

TEST(Script, APlanThatCouldNeverWorkIsRefused) {
  ExpectRefusal({"[]"}, "settings.tasks.ann", "Add at least one way");
  ExpectRefusal({R"([{"name": "a"}])"}, "settings.tasks.ann[0].do", "Add a list of steps");
  ExpectRefusal({R"([{"name": "a", "do": []}, {"name": "a", "do": []}])"},
                "settings.tasks.ann[1].name", "Rename");
  ExpectRefusal({Only(R"("bob")"), Only(R"("ann")")}, "settings.tasks.ann", "Put an action first");
  ExpectRefusal({Only(R"("bob")"), Only(R"({"action": "say", "to": "ann", "lines": ["Hi"]})")},
                "entities[0].properties.task", "their own partner");
}

TEST(Script, PhrasesAndEndingsAreChecked) {
  ExpectRefusal({.phrases = R"([{"name": "a"}])"}, "phrases[0].words", "Add a list");
  ExpectRefusal({.phrases = R"([{"name": "a", "words": ["?"]}])"}, "words[0]", "Give a word");
  ExpectRefusal({.phrases = R"([{"name": "a", "words": ["a"], "reply": "b"}])"}, "phrases[0].reply",
                R"(Add an "actor")");
  ExpectRefusal({.endings = "[]"}, "settings.endings", "Add at least one");
  ExpectRefusal({.endings = R"([{"name": "a", "if": ["red"], "text": "A"}])"}, "endings[0].if",
                "Add a last one");
  ExpectRefusal({.endings = R"([{"name": "a", "text": "A"}, {"name": "b", "text": "B"}])"},
                "endings[0].if", "put this one last");
}

TEST(Script, TheSetMustBeWalkable) {
  const std::string added = "entities[6].properties";
  const auto with_actor = [](const char* position) {
    return Sketch{.entities = Cat(R"(, {"class": "actor", "name": "cat", "position_m": )", position,
                                  R"(, "properties": {"task": "bob"}})")};
  };
  ExpectRefusal(with_actor("[0.2, 0, 0]"), added, "Move them 0.5 m apart");
  ExpectRefusal(with_actor("[2, 2, 1]"), added, "on one floor");
  ExpectRefusal(with_actor("[200, 0, 0]"), "entities[0].properties", "within 40 m");
  ExpectRefusal({.entities = R"(, {"class": "place"})"}, added, R"(Give it a "name")");
  ExpectRefusal({.entities = R"(, {"class": "place", "name": "lost"})"}, added, "Rename");
  ExpectRefusal({.geometry = R"([{"box_m": [1, 1, 1], "position_m": [0, 3, 0.5]}])"},
                "entities[1].properties", "bob starts in or against the geometry");
  ExpectRefusal({.geometry = R"([{"box_m": [0.1, 99, 1], "position_m": [4.5, 0, 0.5]}])"},
                "entities[4].properties", "no actor can walk to within 0.9 m of gate");
}

TEST(Script, AnEmptyOrHugeStoryIsRefused) {
  EXPECT_THAT(RefusalOf("{}"), testing::HasSubstr("settings.tasks: is missing"));
  std::string steps = R"("bob")";
  for (int i = 0; i < 200; ++i) steps += R"(, "bob")";
  ExpectRefusal({Only(steps)}, "settings.tasks.ann[0].do", "at most 200");
}

}  // namespace
}  // namespace afield
