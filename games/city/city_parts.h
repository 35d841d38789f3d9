// What the city adds to a program, beside its rules.
#pragma once

#include <memory>
#include <vector>

#include "afield/command.h"
#include "afield/figure.h"

namespace afield {

std::unique_ptr<Subcommand> MakeCityCommand();

namespace frontend {
std::vector<Model> CityModels();
}  // namespace frontend

}  // namespace afield
