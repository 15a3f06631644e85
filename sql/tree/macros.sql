{# Pieces of arithmetic that the tree's queries share. `classes` is the range of class numbers. #}

{% macro x_log_x(x) -%}
(case when {{ x }} < 1e-6 then 0e0 else ({{ x }}) * log2({{ x }}) end)
{%- endmacro %}

{# `each` repeats `pattern` for each number, with # standing for that number. `total` adds the copies up. #}
{% macro each(pattern, numbers) -%}
{% for number in numbers %}{{ pattern.replace("#", number | string) }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro total(pattern, numbers) -%}
({% for number in numbers %}{{ pattern.replace("#", number | string) }}{{ " + " if not loop.last }}{% endfor %})
{%- endmacro %}

{# Entropy times weight, in bits, of the class weights `pattern`, whose sum is `weight`. #}
{% macro information(pattern, weight, classes) -%}
({{ x_log_x(weight) }}{% for class in classes %} - {{ x_log_x(pattern.replace("#", class | string)) }}{% endfor %})
{%- endmacro %}

{# C4.5's scan, as an aggregate: items are visited by `place`, and one becomes the best only if its `score`
   beats the best so far by more than 1e-6. Gives the winner's place, its score and any further columns named. #}
{% macro scan(place, score) -%}
list_reduce(
    list_sort(array_agg(struct_pack(place := {{ place }}, score := {{ score }}{% for name in varargs %}, {{ name }} := {{ name }}{% endfor %}))),
    lambda best, item: case when item.score - best.score > 1e-6 then item else best end
)
{%- endmacro %}

{# Weights are multiples of `grid`, a power of two, so their sums are exact in any order. #}
{% macro on_grid(weight, grid) -%}
(floor({{ weight }} / {{ grid | literal }} + 0.5e0) * {{ grid | literal }})
{%- endmacro %}

{# The outcome of a split for a case: 0 if the value is missing, 1 or 2 for the side of a cut, else its code. #}
{% macro outcome(code) -%}
case when {{ code }} = 0 then 0 when cut is null then {{ code }} when {{ code }} <= cut then 1 else 2 end
{%- endmacro %}

{# The code of the attribute that a case's split tests. #}
{% macro tested_code(words) -%}
((case word {% for word in words %}when {{ word }} then word_{{ word }} {% endfor %}end >> shift) & mask)
{%- endmacro %}

{# A table of the numbers from 0 up to but excluding `count`. #}
{% macro numbers(count, name) -%}
(values {% for number in range(count) %}({{ number }}){{ ", " if not loop.last }}{% endfor %}) as {{ name }}s ({{ name }})
{%- endmacro %}

{% macro word_list(words) -%}
{% for word in words %}word_{{ word }}{{ ", " if not loop.last }}{% endfor %}
{%- endmacro %}
