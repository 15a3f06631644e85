{% macro on_list(table, scoring_id, listed, sources) %}
-- One row: for each column, the share of the riskiest subscribers in whom it is zero.
select
{% for source in sources %}
    avg(case when {{ source }} = 0 then 1e0 else 0e0 end) as {{ source }}{{ "," if not loop.last }}
{% endfor %}
from {{ table | identifier }}
where id in (select subscriber_id from scores where scoring_id = {{ scoring_id }} and rank <= {{ listed }})
{% endmacro %}

{% macro overall(table, sources) %}
-- One row: the same share among everybody, and about how many values each column has.
select
{% for source in sources %}
    avg(case when {{ source }} <= 0 then 1e0 else 0e0 end) as {{ source }},
    approx_count_distinct({{ source }}) as {{ source }}_values{{ "," if not loop.last }}
{% endfor %}
from {{ table | identifier }}
{% endmacro %}
