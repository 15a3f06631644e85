# Where MLflow keeps the training runs and the models, and when a new model replaces the one in use.
# The environment variables MLFLOW_TRACKING_URI, MLFLOW_REGISTRY_URI and MLFLOW_EXPERIMENT_NAME override the
# first three settings.

# The MLflow server that records each training run, such as http://mlflow.example.com:5000. If it is empty,
# runs are kept in the workspace's mlflow/ folder.
tracking_uri:

# The MLflow server that stores the model's versions. If it is empty, `tracking_uri` is used.
registry_uri:

# The name of the MLflow experiment that holds the runs.
experiment: churn

# The name under which the model is registered in MLflow. The version in use is called the champion, and its
# address is models:/<model_name>@champion.
model_name: churn

# When a newly trained model replaces the champion. The two are compared on a test set of subscribers that
# neither was trained on.
promotion:
  # The metric by which models are compared. Higher is better for auc, pr_auc and top_decile_lift, and lower
  # is better for log_loss and brier.
  metric: auc
  # The worst value of the metric with which a new model may replace the champion: a minimum, or a maximum for
  # log_loss and brier. Change it when you change the metric, or leave it empty for no limit.
  floor: 0.55
  # How much worse than the champion a new model may be and still replace it, in the metric's own units. With
  # 0.01, a new model is promoted unless its AUC is more than 0.01 below the champion's.
  margin: 0.01
