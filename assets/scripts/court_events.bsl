# What the level's consoles, lasers and trigger volumes call.

func void lectern_used(string who)
{
	store_opened
	save_game 1 autosave
}

func void enter_hall(string who)
{
	festival
	save_game 2 autosave
}

func void beam_broken(string who)
{
	ai2_spawn porter
	door_lock 1
}
