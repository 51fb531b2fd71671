mod correcting;
mod round_trip;
mod seams;
