// The program `afield`: the built-in games, put together as any user's are.
#include "afield/city.h"
#include "afield/shooter.h"
#include "afield/stage.h"
#include "afield/story.h"

int main(int argc, char** argv) {
  afield::Program program = afield::ShooterProgram();
  program.Add(afield::StageProgram()).Add(afield::CityProgram()).Add(afield::StoryProgram());
  return afield::Main(argc, argv, program);
}
