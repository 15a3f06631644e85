# The members of the blend: a label for each, and their number in words.
model_c45: C4.5 决策树
model_cart: CART
model_forest: 随机森林
model_gbm: GBM

# How a sentence mentions the members.
member_cart: CART
member_forest: 随机森林
member_gbm: GBM
members_comma: '{first}、{next}'
members_and: '{first}和 {next}'

number_1: 一
number_2: 两
number_3: 三
number_4: 四
number_5: 五
number_6: 六
number_7: 七
number_8: 八
number_9: 九

training_tree_alone: 离网用户太少，无法训练其他模型（{members}），因此只使用决策树。
