# Lantern Court on the evening of the festival.
# Save point 1: the store is open. Save point 2: the lanterns are up.

func void main(void)
{
	gl_fog_red=.72
	gl_fog_green=.62
	gl_fog_blue=.6
	gl_fog_start=.99
	gs_farclipplane_set 3000

	obj_create 1 4
	env_anim 1 4

	if (save_point > 0)
	{
		store_opened
	}
	if (save_point > 1)
	{
		festival
	}
	if (save_point ne 0)
	{
		restore_game
	}
}

func void store_opened(string who)
{
	door_unlock 3
	particle store_locklight01 start
	env_show 103 0
	ai2_spawn porter
}

func void festival(string who)
{
	trig_deactivate 1
	obj_create 5 10
	env_anim 5 10
	chr_teleport keeper 1
	ai2_spawn guest
	gl_fog_red=.3
	gl_fog_green=.24
	gl_fog_blue=.4
	gl_fog_start=.97
}
