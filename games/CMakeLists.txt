# The stock games use the public API alone.
carom_add_library(games src/eight_ball.cpp src/eight_ball_bot.cpp src/football.cpp src/stock.cpp)
target_link_libraries(carom_games PUBLIC carom::match)
carom_embed(carom_games pool_table ${PROJECT_SOURCE_DIR}/scenes/pool.json)
carom_embed(carom_games football_pitch pitch.json)
