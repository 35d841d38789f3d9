afield_add_game(afield_city City)
