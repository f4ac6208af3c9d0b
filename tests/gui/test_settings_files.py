from saga.engine.learners.settings_file import load_settings


def test_a_settings_file_sets_the_next_run_and_is_saved_again(user, tmp_path):
    tuned, copy = tmp_path / "tuned.toml", tmp_path / "copy.toml"
    tuned.write_text('learner = "saga"\n[parameters]\nP_NA = 0.4\nrepair = false\n')
    user.start()
    user.will_name(tuned)
    user.menu("File", "Load settings")
    user.will_name(copy)
    user.menu("File", "Save settings")
    assert load_settings(copy) == {"learner": "saga", "parameters": {"p_na": 0.4, "repair": False}}

    tuned.write_text('learner = "saga-plus"\n[parameters]\np_na = 0.4\n')
    user.will_name(tuned)
    user.menu("File", "Load settings")
    assert 'saga-plus has no parameter "p_na"' in user.complaint
    assert user.bench.launch.learner.name == "saga"
