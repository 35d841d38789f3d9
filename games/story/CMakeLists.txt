afield_add_game(afield_story Story)
