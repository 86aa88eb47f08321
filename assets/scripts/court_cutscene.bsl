# The lanterns go up. Play it with: gunkview --play lanterns

func void lanterns(void)
{
	begin_cutscene ai
	gs_fov_set 58
	fade_out 0 0 0 0
	fade_in 40
	sound_music_start lanterns_music
	obj_create 11 28
	env_show 103 0

	# The store's door opens, and the camera follows the lamplighter out.
	ai2_passive lamplighter 1
	playback lamplighter lamplighter_comes
	cm_anim both lanterns_door
	sleep 20
	door_unlock 3
	particle store_locklight01 start
	door_open 3
	sound_impulse_play door_slides
	sleep 90
	sound_ambient_start pond_water 0.6
	ai2_movetoflag doorkeeper 1 setfacing
	cinematic_start lamplighter_face 170 170 19 7 12
	sound_dialog_play_block c01_01_01lamplighter
	sound_dialog_play_block pause
	sleep 54
	cinematic_stop lamplighter_face 19 12
	sleep 20

	# A guest comes running.
	ai2_spawn guest
	playback guest guest_hurries
	cm_anim both lanterns_guest
	sleep 40
	cinematic_start guest_face 170 170 20 9 12
	sound_dialog_play_block c01_01_02guest
	sleep 150
	cinematic_stop guest_face 20 12
	chr_animate guest guest_bows 0 8
	cm_wait
	cm_interpolate lanterns_close 190
	sleep 30
	cinematic_start lamplighter_face 170 170 19 7 12
	sound_dialog_play_block c01_01_03lamplighter
	sleep 80
	playback lamplighter lamplighter_turns fromhere
	sleep 20
	playback guest guest_turns fromhere
	sleep 12
	chr_animate lamplighter lamplighter_signals 0 8
	sleep 30
	cinematic_stop lamplighter_face 19 12
	sleep 18

	# The lanterns leave the pond, and the camera goes round it.
	cm_anim both lanterns_rise
	sound_impulse_play festival_bell
	particle fountain stop
	particle leaves pulse
	fork release_lanterns
	chr_animate guest guest_cheers 0 8
	sleep 430
	message festival_begins 200
	sound_ambient_stop pond_water
	end_cutscene
	cm_wait
}

func void release_lanterns(void)
{
	env_anim 11 16
	sleep 50
	env_anim 17 22
	sleep 60
	env_anim 23 28
}
