#include "harness/commands/program.h"

int main(int argc, char** argv) { return afield::RunProgram(afield::BuiltInGames(), argc, argv); }
