{% from "scores/scorings.sql" import remaining_scores %}

{% macro on_list(table, scoring, listed, sources) %}
-- One row: for each column, the share of the riskiest subscribers in whom it is zero. Those who have left are not listed.
select
{% for source in sources %}
    avg(case when {{ source }} = 0 then 1e0 else 0e0 end) as {{ source }}{{ "," if not loop.last }}
{% endfor %}
from {{ table | identifier }}
where id in (
    select subscriber_id from ({{ remaining_scores(scoring.scoring_id, scoring.month) }}) order by rank limit {{ listed }}
)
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
